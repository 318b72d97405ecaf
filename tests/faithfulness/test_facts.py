import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runner.faithfulness.facts import missing_facts

# The source, a summary that it supports, and one that it does not.
CASES = """
The firm will mend it. | Engineers will mend it. | Microsoft will mend it.
The mayor is for the plan. | Voters hear of the plan. | Lund is for the plan.
It cost 1,200,000 dollars. | It cost $1.2 million. | It cost $1.3 million.
It cost 1,200,000 dollars. | It cost USD 1.2m. | It cost €1.2 million.
It cost €4.2bn, or $5bn. | It cost 4,200 million euros. | It cost $4.2 billion.
It cost $1,240,000. | It cost $1.2 million. | It cost $1 million.
It cost $1.5 million. | It cost one and a half million dollars. | It cost $1.5 billion.
There were 116 bodies. | There were more than 100. | There were nearly 100.
There were 1,960 votes. | There were almost 2,000. | There were over 2,000.
There were 104 votes. | There were about 100. | There were 100.
It rose by 12.4 per cent. | It rose 12%. | It rose 13%.
It rose by 42%. | It rose by about 40%. | It rose by 40%.
It rose by 2 percentage points. | It rose by two percentage points. | It rose by 2%.
Half of them left. | In all, 50% left. | In all, 60% left.
Twenty-five people came. | In all, 25 came. | In all, twenty came.
The 250,000 fans came. | Two hundred and fifty thousand came. | Two hundred thousand came.
The 500,000 fans came. | Half a million came. | A million came.
It has 12 rooms. | It has a dozen rooms. | It has two dozen rooms.
Both ships sank. | Two ships sank, one of them first. | Three ships sank.
It costs between 4 and 5 million euros. | It costs €4m to €5m. | It costs €4-6m.
It rose 10-20%. | It rose by 10% to 20%. | It rose by 10% to 30%.
It is her third win. | It is her 3rd win. | It is her fourth win.
Sales fell in the third quarter. | Sales fell in Q3. | Sales fell in Q4.
The road is 1.5 km long. | The road is 1,500 metres long. | The road is 1.5 miles long.
It takes 24 months. | It takes two years. | It takes 24 weeks.
The file has 16GB. | It has 16 gigabytes. | It has 16 MB.
Smith, 45, won. | The 45-year-old won. | The 46-year-old won.
It is the 2019-20 season. | It ended in 2020. | It ended in 2021.
It opened in 1996. | It opened in 1996. | It opened in about 2000.
It opens at 15:00. | It opens at 3 p.m. | It opens at 3am.
It opens at 6 on weekdays. | It opens at 6 am. | It opens at 6:30.
It opens at 12:00. | It opens at noon. | It opens at 1pm.
It is due 2024-03-05. | It is due on Tuesday, March 5th, 2024. | It is due on Monday.
It is due 2024-03-05T09:30:00Z. | It is due at 9.30am on 5 March. | It is due on 3 May.
It is due on 5 March 2024, not in 2025. | It is due on 03/05/2024. | It is due on 5 March 2025.
It runs 5-7 Sept. | It ends on September 7. | It ends on September 8.
It starts in March, and it may last. | It may start in March. | It starts in May.
It met on Tue. | It met on Tuesday. | It met on Thursday.
Python 3.13.1 is out. | Python 3.13 is out. | Python 3.13.2 is out.
Python 3.10 is out. | It is v3.10. | Python 3.1 is out.
The H100 and GPT-4 are out. | The GPT4 and H100 are out. | The H200 is out.
The plan of Angela Merkel failed. | Merkel’s plan failed. | Macron's plan failed.
Google released a tool. | Engineers released a tool. | Microsoft released a tool.
The bridge is shut. | Repairs begin. Traffic waits. | The Riverton bridge is shut.
The World Health Organization met. | The WHO met. | The WTO met.
The EU met. | The European Union met. | The African Union met.
The United States won. | The U.S. won. | The UK won.
Tell us who won. | Nobody won. | The US won.
It is in Austria and France. | It is Austrian and French. | It is Australian.
It was José Müller. | It was Jose Mueller. | It was Jose Miller.
She said: “It’s over, and we know it.” | She said "it's over". | She said "it is finished".
She said it was a long and bad day. | It was “a long … day”. | It was 'a terrible day'.
It is illegal. | It's the players' and fans' view. | It is "legal".
See https://example.com/a1. | See [the page](https://www.example.com/a1/). | See https://example.com/a2.
It has 7 parts. | 1. It has seven parts.[2] | 1. It has 8 parts.
Die Stadt zahlt 1.200,5 Euro. | Der Betrag ist 1.200,50 €. | Der Betrag ist 1,2 Euro.
Die Stadt zahlt 4,2 Mio. Euro. | It pays €4.2 million. | It pays €42 million.
Die Frist ist der 5. März um 15 Uhr. | Das Ende ist am 5. März um 15:00. | Das Ende ist am 6. März.
Der Rat hat drei Pläne. | Die Behörde hat 3 Vorhaben. | Das sagt Olaf Scholz.
La ville paie 1 200 000 euros. | La somme est de 1,2 million d'euros. | La somme est de 1,2 milliard d'euros.
投资为120万元。 | 共1200000元。 | 共130万元。
"""


@pytest.mark.parametrize(("source", "right", "wrong"), [line.split(" | ") for line in CASES.strip().splitlines()])
def test_a_source_supports_other_spellings_and_no_other_facts(source, right, wrong):
    assert missing_facts(right, source) == []
    assert missing_facts(wrong, source)


def test_each_reason_quotes_the_summary_as_it_was_written():
    summary = "The Straße cost €7 Million on 6 March, said Ann Lee: “a bargain”. It cost €7 Million."
    assert missing_facts(summary, "The Straße cost €4m on 5 March.") == [
        'The source does not give the date or time "6 March".',
        'The source does not give the number "€7 Million".',
        'The source does not give the name "Ann Lee".',
        'The source does not have the words "a bargain", so they are no quotation.',
    ]


PIECES = [*"0123456789.,:-/'\"$%½ \n", "May", " March ", "am", "one ", " million", "Ab", "ß", "İ", "٣", " km", "a "]


@pytest.mark.long
@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_any_text_supports_itself(text):
    assert missing_facts(f"It is {text}", f"It is {text}") == []
