import json

import pytest

from runner.records.reading import Reading
from tests.support.web import Reply


def rss(*items, head=""):
    body = "".join(f"<item>{item}</item>" for item in items)
    return (
        f'{head}<rss version="2.0"><channel><title>Harbour</title><link>https://h.example/</link>{body}</channel></rss>'
    )


def atom(*entries):
    body = "".join(f"<entry>{entry}</entry>" for entry in entries)
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><title>Harbour</title>{body}</feed>'


def json_feed(*items):
    return json.dumps({"version": "https://jsonfeed.org/version/1.1", "title": "Harbour", "items": items})


def column(reading, key):
    assert reading.error is None
    return [item[key] for item in reading.items]


@pytest.fixture
def parse(root, read):
    def parse(content):
        (root / "feed").write_bytes(content.encode() if isinstance(content, str) else content)
        return read({"feed": "feed"})

    return parse


FERRY = {"id": "f1", "title": "Ferry & tram", "url": "https://h.example/f", "published": "2027-01-04T06:00:00Z"}


@pytest.mark.parametrize(
    "content",
    [
        rss(
            "<guid isPermaLink='false'>f1</guid><title>Ferry &amp; tram</title><link>https://h.example/f</link>"
            "<pubDate>Mon, 04 Jan 2027 07:00:00 +0100</pubDate>"
            "<description><![CDATA[<p>One <b>two</b></p><script>no()</script><p>Three</p>]]></description>"
        ),
        atom(
            "<id>f1</id><title type='html'>&lt;i>Ferry&lt;/i> &amp;amp; tram</title>"
            "<link rel='enclosure' href='/f.mp3'/><link href='https://h.example/f'/>"
            "<updated>2027-01-04T06:00:00Z</updated><summary>One</summary><content type='xhtml'>"
            "<div xmlns='http://www.w3.org/1999/xhtml'><p>One two</p><p>Three</p></div></content>"
        ),
        json_feed(FERRY | {"date_published": "2027-01-04T01:00:00-05:00", "content_html": "One two<br>Three"}),
    ],
)
def test_every_format_gives_the_same_item(parse, content):
    assert parse(content) == Reading([FERRY | {"source": "Harbour", "text": "One two\nThree"}])


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("AT&T & R&D", "AT&T & R&D"),
        ("a < b, 2<3", "a < b, 2<3"),
        ("Vec&lt;T&gt; and the &lt;details&gt; element", "Vec<T> and the <details> element"),
        ("<![CDATA[<b>Box<T></b> &amp; co]]>", "Box<T> & co"),
        ("A <em>raw</em> tag", "A raw tag"),
        ("Caf&eacute;&nbsp;&amp;#8217;s &#146;", "Café ’s ’"),
        ("&#55357;&#56832; &#xD800;half&#0;\x0b\x1b &#9999999;", "😀 half"),
        ("&amp;copy=1 &unknown;", "&copy=1 &unknown;"),
        ("\n  Two\n  lines ", "Two lines"),
    ],
)
def test_rss_titles_are_plain_text(parse, written, title):
    assert column(parse(rss(f"<title>{written}</title>")), "title") == [title]


def test_a_plain_atom_title_is_left_alone(parse):
    assert column(parse(atom("<title>&lt;b>x&lt;/b> &amp;amp;</title>")), "title") == ["<b>x</b> &amp;"]


@pytest.mark.parametrize(
    ("title", "declared", "actual"),
    [
        ("Blåbær", "iso-8859-1", "utf-8"),
        ("喆园开门", "gb2312", "gbk"),
        ("𠮷野", "gbk", "gb18030"),
        ("髙橋①", "Shift_JIS", "cp932"),
        ("髙橋①", "x-sjis", "cp932"),
        ("똠방각하", "euc-kr", "cp949"),
        ("İstanbul ’", "iso-8859-9", "cp1254"),
        ("Blåbær ’", "us-ascii", "cp1252"),
        ("Blåbær ’", "iso-8859-1", "cp1252"),
        ("Blåbær ’", "utf-16", "utf-16"),
        ("Blåbær ’", "nonsense", "utf-8-sig"),
        ("Новости", "windows-1251", "cp1251"),
        ("港の便り", "Shift_JIS", "shift_jis"),
        ("港の便り", "iso-2022-jp", "iso-2022-jp"),
    ],
)
def test_encodings(parse, title, declared, actual):
    content = rss(f"<title>{title}</title>", head=f'\r\n<?xml version="1.0" encoding="{declared}"?>')
    assert column(parse(content.encode(actual)), "title") == [title]


def test_bytes_that_are_not_what_the_label_says_cost_only_themselves_and_are_a_warning(parse):
    content = rss("<title>Blåbær</title>", "<title>Caf@</title>", head='<?xml version="1.0" encoding="utf-8"?>')
    reading = parse(content.encode().replace(b"@", b"\xe9"))
    assert column(reading, "title") == ["Blåbær", "Caf\ufffd"]
    assert reading.warnings == ["it is not in the encoding that it names, so characters were lost from 1 title"]


def test_one_stray_byte_does_not_garble_the_rest(parse):
    content = rss("<title>Blåbær</title>", "<title>Caf@</title>").encode().replace(b"@", b"\xe9")
    assert column(parse(content), "title") == ["Blåbær", "Café"]


def test_the_servers_charset_counts(site, read):
    content = rss("<title>Новости</title>").encode("koi8-r")
    site.routes["/"] = Reply(content, headers={"Content-Type": "text/xml; charset=koi8-r"})
    assert column(read({"feed": site.url}), "title") == ["Новости"]


@pytest.mark.parametrize(
    ("content", "url"),
    [
        (rss("<title>T</title><link>/a b?x=1&copy=2</link>"), "https://h.example/a%20b?x=1&copy=2"),
        (rss("<title>T</title><link>javascript:alert(1)</link>"), None),
        (rss("<title>T</title><link>http://[</link>"), None),
        (rss("<title>T</title><guid>https://h.example/g</guid>"), "https://h.example/g"),
        (rss("<title>T</title><guid>https://h.example/g</guid><link/>"), "https://h.example/g"),
        (rss("<title>T</title><guid>12345</guid>"), None),
        (rss("<title>T</title><guid isPermaLink='false'>https://h.example/g</guid>"), None),
        (atom("<title>T</title><id>https://h.example/id</id>"), None),
        (atom("<title>T</title><link xml:base='https://b.example/d/' href='e'/>"), "https://b.example/d/e"),
    ],
)
def test_links(parse, content, url):
    assert column(parse(content), "url") == [url]


def test_the_feeds_address_stays_out_of_its_items(site, read):
    content = rss("<guid>7</guid><link>/post</link>").replace("Harbour", "Results for key=secret")
    site.routes["/secret"] = content
    reading = read({"feed": site.url.replace("//", "//me:secret@") + "/secret?key=secret"})
    link = f"{site.url}/post"
    assert reading.items == [
        {"id": "7", "title": link, "url": link, "source": "127.0.0.1", "published": None, "text": ""}
    ]


def test_items_come_newest_first_and_undated_last(parse):
    dates = {"a": "never", "b": "2027-01-01", "c": "", "d": "2027-01-02"}
    reading = parse(rss(*(f"<title>{title}</title><pubDate>{date}</pubDate>" for title, date in dates.items())))
    assert column(reading, "title") == ["d", "b", "a", "c"]


def test_a_missing_id_or_title_is_made_up_the_same_way_each_time(parse):
    items = ["<title>A</title><link>/a?utm_source=x</link>", "<title>B</title>", "<description>Only text</description>"]
    first, second = parse(rss(*items)), parse(rss("<title>New</title>", *items).replace("source=x", "source=y"))
    assert column(first, "title") == ["A", "B", "Only text"]
    assert column(first, "id") == column(second, "id")[1:]
    assert len(set(column(second, "id"))) == 4


@pytest.mark.parametrize(
    "bad",
    [
        "<title>Bad<description><p>open",
        "</b></channel>",
        "<description>&lt;![x[ &amp;#" + "9" * 5000 + ";</description>",
        "<title>x</title><georss:point>here</georss:point><image><width>wide</width></image><link><link/></link>",
        "<content>a</content><links>b</links><title_detail>c</title_detail><summary_detail x='1'/>",
        "<links x='1'/><content_detail/>",
    ],
)
def test_one_bad_item_never_costs_the_others(parse, bad):
    titles = column(parse(rss("<title>Before</title>", bad, "<title>After</title>")), "title")
    assert (titles[0], titles[-1]) == ("Before", "After")


def test_what_is_lost_is_a_warning(parse):
    reading = parse(json_feed({"id": 1, "title": "Good \ud800", "url": 5, "date_published": []}, None, {"title": {}}))
    assert (column(reading, "id"), column(reading, "title")) == (["1"], ["Good"])
    assert reading.warnings == ["skipped 2 items with no readable title, text or link"]
    reading = parse(rss("<title>Whole</title>").removesuffix("</channel></rss>"))
    assert (column(reading, "title"), reading.warnings) == (["Whole"], ["the feed is cut off, so items may be missing"])


def test_entities_neither_expand_nor_read_files(parse, root):
    (root / "private").write_text("private words")
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    head = f'<!DOCTYPE rss [<!ENTITY e0 "ha">{laughs}<!ENTITY file SYSTEM "{(root / "private").as_uri()}">]>'
    assert column(parse(rss("<title>&e9; &file;</title>", head=head)), "title") == ["&e9; &file;"]


def test_long_text_is_cut(parse):
    assert column(parse(rss(f"<description>{'x' * 9000}</description>")), "text") == ["x" * 3999 + "…"]


def test_a_feed_with_no_items_is_not_an_error(parse):
    assert parse(rss()) == parse(json_feed()) == parse('<feed xmlns="http://www.w3.org/2005/Atom"/>') == Reading()


@pytest.mark.parametrize(
    ("content", "error"),
    [
        ("<!doctype html><html><body>Sign in <feed>", "it is a web page, not a feed"),
        ("<form>Sign in</form>", "it is a web page, not a feed"),
        ('<?xml version="1.0"?><opml version="2.0"><body/></opml>', "it is an OPML list of feeds, not a feed"),
        ('{"message": "rate limit"}', "it is JSON, but not a JSON Feed"),
        ("[" * 100_000, "it is not valid JSON"),
        (bytes(range(256)), "it is not RSS, Atom or JSON Feed"),
        ("<rss><channel><title>A", "the feed is cut off before its first item"),
        (" \n", "it is empty"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_what_is_not_a_feed_says_what_it_is(parse, content, error):
    assert parse(content) == Reading(error=error)


def test_a_path_stays_in_the_repo(root, read):
    (root.parent / "outside.xml").write_text(rss("<title>Private</title>"))
    (root / "link.xml").symlink_to(root.parent / "outside.xml")
    for path in ("../outside.xml", "link.xml", str(root.parent / "outside.xml")):
        assert read({"feed": path}) == Reading(error="the path leaves the repo")
    assert read({"feed": "absent.xml"}) == Reading(error="the file was not found")
