import pytest

from kg_ingest.errors import IngestError, UnsettledError
from kg_ingest.options import ReadOptions
from kg_ingest.read.sheets import read_sheets

WORDS = ("machine", "date", "failure", "part", "cost")


def by_words(row):
    return sum(any(word in cell.lower() for word in WORDS) for cell in row)


@pytest.fixture
def sheet(tmp_path):
    def sheet(text, encoding="utf-8", name="a.csv"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
        return read_sheets(tmp_path / name, ReadOptions(), by_words)[0]

    return sheet


def orders(*texts):
    return "machine;date;text\n" + "".join(f"P-1;2024-01-15;{text}\n" for text in texts)


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("Stops, by machine, north\nKone;Pvm;Vika\nA;1.2.2024;Pump failure, part cost, machine off", "Kone"),
        (
            "Site,North,From,2024-01-01\n\nKone,Pvm,Vika,H\nA,2024-01-02,Pump failure,1\nB,2024-01-03,x,",
            "Kone",
        ),
        ("Codes,North\nKoodi,Nimi,Korjaus\nA,Leak,Seal\nB,Pump failure,New part\nC,Fan failure,Oil", "Koodi"),
        ("Machine:,all,Shift:,all\nmachine,date,failure,cost\nA,2024-01-02,Pump failure,1", "machine"),
        ("Order,,Money,\nNro,Pvm,Tyo,Osat\n1,2024-01-02,3,4", "Nro"),
        ("a;b;c\n1,5;2,5;3,5\n1,5;2,5;3,5", "a"),
        (",Koodi,Nimi\nx,A,Leak\ny,B,Worn", "Koodi"),
    ],
)
def test_the_header_is_found_under_titles_even_if_it_is_unknown(sheet, text, header):
    assert sheet(text).cells.columns[0] == header


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r'"Split 2\" hose"', 'Split 2" hose'),
        (r'"Hose; 2\""', 'Hose; 2"'),
        ('"Split 2" hose"', 'Split 2" hose'),
        ('"Big" pump', '"Big" pump'),
        ('"Padded" ', "Padded"),
        ('"Two\nlines of 2\\" hose"', 'Two\nlines of 2" hose'),
        ('"Two\nlines; with; separators"', "Two\nlines; with; separators"),
        ('"C:\\logs\\"', "C:\\logs\\"),
    ],
)
def test_odd_quoting_is_read_as_it_was_meant(sheet, written, meant):
    read = sheet(orders("First", written, '"Last"'))
    assert read.cells["text"].tolist() == ["First", meant, "Last"]
    assert read.places["overflow"].isna().all()


@pytest.mark.parametrize("later", ["Plain", '"Quoted"', 'Hose 2"'])
def test_a_quotation_left_open_costs_only_its_row(sheet, later):
    read = sheet(orders('"Never closed', "Next", later))
    assert read.places["overflow"].notna().tolist() == [True, False, False]
    assert read.places["line"].tolist() == [2, 3, 4]
    assert read.cells["text"][1] == "Next"


def test_a_printed_list_called_xls_is_read(sheet):
    page = "15.01.2024  List\n-------\n|machine|date      |\n|-----|\n|P-1    |15.01.2024|\n-----\n"
    assert sheet(page * 2, "utf-16", "a.xls").cells.to_dict("list") == {
        "machine": ["P-1"] * 2,
        "date": ["15.01.2024"] * 2,
    }


@pytest.mark.parametrize(
    "text",
    [
        "Öl",
        "90 °C",
        "€5",
        "5 µm",
        "Ø 20",
        "½ in",
        "m³/h",
        "Größe",
        "tête à côté",
        "MANUTENÇÃO",
        "Válvula",
        "¿Señal?",
        "£30",
        "“Big” pump",
    ],
)
def test_western_text_loads_unasked(sheet, text):
    assert sheet(orders(text), "cp1252").cells["text"][0] == text


@pytest.mark.parametrize("before", [0, 20_000])
@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Pęknięty wał"),
        ("cp1250", "Výměna řemene"),
        ("cp1251", "Течь насоса"),
        ("cp1251", "шум"),
        ("cp1254", "Yağ değişti"),
        ("cp932", "ベアリング交換"),
        ("cp932", "異音"),
        ("gbk", "电机过热"),
        ("big5", "更換軸承"),
    ],
)
def test_other_text_is_intact_or_asked_about(sheet, encoding, text, before):
    content = orders(*["Seal leaks"] * before, text).encode(encoding)
    try:
        read, choices = sheet(content).cells["text"].iloc[-1], ()
    except UnsettledError as question:
        read, choices = question.problem, question.choices
    assert read == text or any(text in content.decode(choice, "replace") for choice in choices)


def test_the_question_shows_a_line(sheet):
    with pytest.raises(UnsettledError, match=r"a\.csv: .*a line reads 'P-1;2024-01-15;.*--encoding") as asked:
        sheet(orders("異音"), "cp932")
    assert asked.value.option == "encoding"


def test_a_file_in_two_encodings_is_not_garbled(sheet):
    with pytest.raises(IngestError, match="--encoding"):
        sheet(orders("Öl läuft über", "Kühlung prüfen").encode() + "P-1;2024-01-15;Tür".encode("cp1252"))


def test_a_row_of_units_belongs_to_the_header(sheet):
    read = sheet("machine,date,Downtime,Density,Cost\n,,min,[g/cm3],EUR\nA,2024-01-15,90,7.85,3")
    assert list(read.cells) == ["machine", "date", "Downtime (min)", "Density (g/cm3)", "Cost"]
    assert read.places["line"].tolist() == [3]
    assert len(sheet("part,Size\nA,m\nB,12").cells) == 2
