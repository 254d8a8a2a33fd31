import asyncio
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from history_support import commit
from mcp import Client, StdioServerParameters
from support import retro

RULE = "- Never let the tariff table be rounded.\n"
CHANGE = "### Changes made\n\n1. `AGENTS.md` — never let the tariff table be rounded.\n"
ROUNDED = "`other` — the tariff table in `src/tariff.ts` was rounded. Impact: a broken release was published to npm."
TOKEN = "ghp_" + "aB3x" * 9


def talk(repo, conversation):
    """Run `conversation` with a way to call the tools of a real server, through the SDK's client."""
    program = str(Path(sys.executable).with_name("retros"))
    server = StdioServerParameters(command=program, args=["mcp"], cwd=repo.root, env=dict(os.environ))

    async def run():
        async with Client(server) as client:

            async def call(tool, *, fails=False, **arguments):
                result = await client.call_tool(tool, arguments)
                assert result.is_error is fails, result.content
                return result.content[0].text

            await conversation(call)

    # Playwright may have left a loop running in this thread.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, run()).result()


def test_one_server_answers_for_the_files_as_they_are_at_each_question(repo):
    commit(repo, "01", "Start", {"AGENTS.md": "- Use paths from the root.\n", "src/tariff.ts": "1\n"})
    story = retro(1, friction=[ROUNDED], more=CHANGE)
    commit(
        repo, "03T16:41", "Retro", {"docs/retro/0001-a.md": story, "AGENTS.md": f"- Use paths from the root.\n{RULE}"}
    )

    async def conversation(call):
        assert "still in force), `AGENTS.md:2`" in await call("lessons", about="src/tariff.ts")
        assert "Nothing was found" in await call("lessons_for_diff")
        repo.write({"src/tariff.ts": "2\n"})
        assert "was rounded" in await call("lessons_for_diff")

        commit(repo, "04", "Drop the rule", {"AGENTS.md": "- Use paths from the root.\n"})
        assert "since removed" in await call("lessons", about="tariff table")

        late = retro(2, friction=[f"`other` — the ferry was late, said {TOKEN}."])
        repo.write({"pier/docs/retro/0002-a.md": late})
        answer = await call("lessons", about="ferry")
        assert ("the ferry was late" in answer, TOKEN in answer) == (True, False)
        repo.write({"pier/docs/retro/0002-a.md": late.replace("---\n", "---\nstatus: stale\n", 1)})
        assert "MARKED STALE" in await call("lessons", about="ferry")
        repo.write({"pier/docs/retro/0002-a.md": late.replace("---\n", "---\ndraft: true\n", 1)})
        assert "Nothing was found" in await call("lessons", about="ferry")

        assert "is no commit or branch" in await call("lessons_for_diff", since="--output=x", fails=True)
        assert "must not be empty" in await call("lessons", about=" ", fails=True)
        repo.configure({"git": "perhaps"})
        assert "git" in await call("lessons", about="tariff", fails=True)
        repo.configure()
        assert "was rounded" in await call("lessons", about="tariff")

    talk(repo, conversation)


def test_an_answer_is_kept_only_when_it_is_valid_and_is_not_asked_for_again(repo):
    text = "# Retro {0}\nDate: 2026-03-0{0}\n\n## What went well\n- Demo {0}.\n\n## Barnacles\n- Ferry {0} was late.\n"
    repo.write({f"docs/retro/sprint-{number}.md": text.format(number) for number in (1, 2, 3)})

    async def conversation(call):
        async def headings():
            questions = json.loads(await call("review_questions"))["questions"]
            return {one["subject"]: one["id"] for one in questions if one["kind"] == "heading"}

        id = (await headings())["Barnacles"]
        assert "nothing was saved" in await call("review_answers", answers={id: "shellfish"}, fails=True)
        assert not (repo.root / "retro-decisions.yml").exists()
        assert await call("review_answers", answers={id: "friction"}) == "Wrote retro-decisions.yml."
        assert await headings() == {}
        assert "What went wrong" in await call("lessons", about="ferry")

    talk(repo, conversation)


def test_without_the_sdk_it_says_what_to_install(repo):
    repo.write({"absent/mcp.py": "raise ImportError\n"})
    done = repo.retros("mcp", status=2, env={"PYTHONPATH": str(repo.root / "absent")})
    assert "pip install -U mcp" in done.stderr
