"""What we have to know of other plugins' insides. Where a name is gone, the answer is the more private one."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File


def enabled(config: MkDocsConfig) -> Iterator[tuple[str, Any]]:
    """Each running plugin, under its plain name: "blog" for "material/blog #2"."""
    for name, plugin in config.plugins.items():
        if getattr(plugin, "config", {}).get("enabled", True):
            yield name.removeprefix("material/").partition(" #")[0], plugin


def named(config: MkDocsConfig, wanted: str) -> list[Any]:
    """The running instances of one plugin."""
    return [plugin for name, plugin in enabled(config) if name == wanted]


def copied_folders(config: MkDocsConfig) -> list[tuple[str, Path]]:
    """The monorepo plugin builds from a copy. These are the folders in it, and where each came from, deepest first."""
    mergers = (getattr(plugin, "merger", None) for plugin in named(config, "monorepo"))
    folders = [
        (alias, Path(folder).resolve()) for merger in mergers for alias, folder in getattr(merger, "docs_dirs", ())
    ]
    return sorted(folders, key=lambda folder: -len(folder[0]))


def published_posts(config: MkDocsConfig) -> set[File]:
    """The blog marks every post as excluded until it builds the navigation."""
    blogs = (getattr(plugin, "blog", None) for plugin in named(config, "blog"))
    return {post.file for blog in blogs for post in getattr(blog, "posts", ())}


def language_folder(config: MkDocsConfig) -> str:
    """static-i18n builds the site once for each language: "fr/", or "" for the default."""
    for plugin in named(config, "i18n"):
        if not getattr(plugin, "is_default_language_build", True):
            return f"{plugin.current_language}/"
    return ""


def offer_in_each_language(file: File, config: MkDocsConfig) -> None:
    """Unless a page says where its translations are, the language switch leads to those of the page before."""
    for plugin in named(config, "i18n"):
        path = file.dest_uri.removeprefix(language_folder(config))
        folders = {language: f"{language}/" for language in plugin.build_languages} | {plugin.default_language: ""}
        alternates = {
            language: File(file.src_uri, None, config.site_dir, config.use_directory_urls, dest_uri=folder + path)
            for language, folder in folders.items()
        }
        language = plugin.current_language
        vars(file).update(locale=language, locale_alternate_of=language, alternates=alternates)


def translations(file: File) -> Iterable[File]:
    """The same page in static-i18n's other languages."""
    alternates: dict[str, File] = getattr(file, "alternates", {})
    return alternates.values()


def locks_every_page(config: MkDocsConfig) -> bool:
    """Whether encryptcontent has one password for the whole site. It locks pages, and no other file."""
    return any(
        plugin.config.get("global_password") or "_global" in getattr(plugin, "setup", {}).get("level_keys", ())
        for plugin in named(config, "encryptcontent")
    )


def needs_whole_site(config: MkDocsConfig) -> bool:
    """Whether a plugin finishes its work on a page only when the build ends."""
    return any(name in ("i18n", "encryptcontent", "privacy", "offline", "print-site") for name, _ in enabled(config))


def allow_redirects_to(files: Iterable[File], config: MkDocsConfig) -> None:
    """The redirects plugin lists its possible targets before our pages exist."""
    for plugin in named(config, "redirects"):
        getattr(plugin, "doc_pages", {}).update({file.src_uri: file for file in files})


def meta_while_read(config: MkDocsConfig) -> dict[str, bool]:
    """Front matter that makes other plugins pass over a page of ours: macros would run its title as a template, and
    rss, which skips only drafts, would fill the site's feed with dashboards."""
    switches = {"macros": {"render_macros": False}, "rss": {"draft": True}}
    return {key: value for name, _ in enabled(config) for key, value in switches.get(name, {}).items()}
