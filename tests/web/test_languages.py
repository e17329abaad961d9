"""The catalogue of texts: each language has them all, they fit, and the table shows no other."""

import json
import re
from html.parser import HTMLParser

import pytest
from playwright.sync_api import expect

from tests.clients.installs import run
from tests.harness.api import SPEC, ok
from tests.harness.processes import ROOT
from tests.web.player import PHONE, only_with_long, red_against_black
from tests.web.test_screens import check_fit, play_until, six_seats

WEB = ROOT / "service/sevens_service/web"
TRANSLATIONS = sorted({path.stem for path in WEB.glob("texts/*.js")} - {"en", "texts"})
# These keys are put together from the API's values, or from another key.
COMPOSED = r"(rank|suit|row|bot|seat\.bot|clock|problem|event|replay\.standIn|result)\..*|.*\.you"


def catalogue(language):
    source = (WEB / f"texts/{language}.js").read_text(encoding="utf-8")
    script = (
        source.replace("export default", "const texts =") + "console.log(JSON.stringify(texts))"
    )
    return json.loads(run("node", "--eval", script))


def forms(text):
    return {"other": text} if isinstance(text, str) else text


def placeholders(text):
    return set(re.findall(r"\{(\w+)\}", text))


@pytest.fixture(scope="module")
def english():
    return catalogue("en")


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_a_translation_has_every_text_and_placeholder_and_says_who_made_it(english, language):
    texts = catalogue(language)
    assert list(texts) == list(english)
    for key, text in texts.items():
        wanted = placeholders(forms(english[key])["other"])
        assert placeholders(forms(text)["other"]) == wanted, key
        assert all(
            form and placeholders(form) ^ wanted <= {"count"} for form in forms(text).values()
        )
        has_words = len(re.findall(r"(?<!\{)\b[a-z]+\b", forms(text)["other"])) > 1
        assert not has_words or text != english[key], key
    assert "model-made" in (WEB / f"texts/{language}.js").read_text(encoding="utf-8")
    assert f'import("./{language}.js")' in (WEB / "texts/texts.js").read_text(encoding="utf-8")


class Templates(HTMLParser):
    """Finds the keys that index.html's templates name, and any words of their own."""

    def __init__(self):
        super().__init__()
        self.keys, self.words = set(), []
        page = (WEB / "index.html").read_text(encoding="utf-8")
        self.feed(page[page.index("<template") :])

    def handle_starttag(self, tag, attrs):
        self.keys |= {value for name, value in attrs if name.startswith("data-text")}
        self.words += [
            value for name, value in attrs if name in ("aria-label", "title", "placeholder")
        ]

    def handle_data(self, data):
        self.words += re.findall(r"[^\W\d]+", data)


def test_the_table_has_no_text_outside_the_catalogue_and_none_goes_unused(english):
    templates = Templates()
    assert templates.words == []
    assert templates.keys <= set(english)
    paths = [
        WEB / "main.js",
        *(p for each in ("play", "replay", "ui") for p in WEB.glob(f"{each}/*.js")),
    ]
    code = "".join(path.read_text(encoding="utf-8") for path in paths if path.name != "art.js")
    code = re.sub(r"/\*.*?\*/|// [^\n]*", "", code, flags=re.S)
    capitalised = set(re.findall(r"""["`]([A-Z][a-z]+\b[^"`]*)["`]""", code))
    assert capitalised == {"Enter", "Escape"}  # The names of keys.
    used = templates.keys | set(re.findall(r'"([\w.]+)"', code))
    assert [key for key in english if key not in used and not re.fullmatch(COMPOSED, key)] == []
    refusals = {key.removeprefix("problem.") for key in english if key.startswith("problem.")}
    assert refusals - set(re.findall(r"`(\w+)`", json.dumps(SPEC))) == {
        "connection_failed",
        "other",
    }


@pytest.mark.parametrize(
    ("locale", "language", "turn", "refusal", "clock"),
    [
        ("de-CH", "de", "Du bist dran", "Karo 9 geht erst, wenn Karo 8 liegt.", "Nach 2 Stunden"),
        ("es-MX", "es", "Tu turno", "Para jugar 9 de diamantes falta 8 de", "Tras 2 horas"),
        (
            "ja-JP",
            "ja",
            "あなたの番",
            "ダイヤの9は、ダイヤの8が出るまで",
            re.compile("2 ?時間を過ぎる"),
        ),
        ("fr-FR", "en", "Your turn", "The 9 of diamonds cannot be played", "After 2 hours"),
    ],
    ids=["de", "es", "ja", "fr"],
)
def test_the_browser_chooses_the_language(new_player, api, locale, language, turn, refusal, clock):
    game = red_against_black(api, {"bot": "random"}, turn_seconds=7200)
    game.move("7D")
    page = new_player(locale=locale).sit(game).page

    expect(page.locator("html")).to_have_attribute("lang", re.compile(f"^{language}"))
    expect(page).to_have_title(f"{turn} · Sevens")
    page.locator(".held:has([data-card='9D'])").click(position={"x": 14, "y": 20}, force=True)
    expect(page.locator("#notice")).to_contain_text(refusal)
    page.locator(".show-rules").click()
    expect(page.get_by_role("dialog")).to_contain_text(clock)
    expect(page.locator(".translated")).to_be_visible(visible=language != "en")


@pytest.mark.parametrize(
    "language",  # German has the longest words.
    [pytest.param(each, marks=[] if each == "de" else only_with_long) for each in TRANSLATIONS],
)
def test_each_screen_fits_a_phone(new_player, api, language):
    player = new_player(locale=language, viewport=PHONE)

    def check(screen, ready, *, after=None):
        if after:
            player.page.locator(after).click()
        expect(player.page.locator(ready).first).to_be_visible()
        check_fit(player, f"{language}-{screen}")

    game = six_seats(api, turn_seconds=900, absence_seconds=600)
    play_until(game, lambda v: v["hand_number"] == 2 and len(v["moves"]) > 20 and v["turn"] == 0)
    player.sit(game)
    check("table", ".playable, .pass:enabled")
    assert player.page.evaluate("document.documentElement.scrollHeight") == PHONE["height"]
    for screen, button in [
        ("score", ".show-scores"),
        ("rules", ".show-rules"),
        ("leave", ".leave"),
    ]:
        check(screen, "dialog", after=button)
        player.press("Escape")

    seats = [{"name": "North"}, {"name": "East"}, {"open": True}]
    player.sit(api.create(seats=seats, absence_seconds=600, turn_seconds=30), as_creator=True)
    check("room", ".drop")
    check("start", ".your-games a", after=".bar h1 a")
    check("setup", ".setup", after="[href='#setup']")

    ended = api.create(players=3, seed=5)
    ended.play_hand()
    ok(ended.seat(1).rematch())
    player.sit(ended)
    check("result", ".result footer p")
    check("replay", ".replay .card", after=".show-replay")
