IS_ON_SCREEN = "document.activeElement.getBoundingClientRect().right > 0"


def test_a_closed_menu_has_no_tab_stops_and_the_keyboard_opens_it(visit, plain):
    page = visit(f"{plain}retros/friction/", width=375)
    page.wait_for_function(
        "getComputedStyle(document.querySelector('.md-sidebar--primary')).contentVisibility === 'hidden'"
    )
    for _ in range(8):
        page.keyboard.press("Tab")
        assert page.evaluate(IS_ON_SCREEN)
    page.focus('.md-header__button[for="__drawer"]')
    page.keyboard.press("Enter")
    page.locator(".md-nav--primary").get_by_role("link", name="Explore").click()
    page.wait_for_url("**/explore/")


def test_a_sites_own_page_keeps_the_themes_menu(visit, plain):
    page = visit(plain, width=375)
    assert page.get_attribute('.md-header__button[for="__drawer"]', "tabindex") is None
