import pandas as pd
import pytest

from helpers import TableError, load_adult, load_iris, studies

ADULT, IRIS = load_adult().head(300), load_iris()
CODES = {"setosa": 0, "versicolor": 1, "virginica": 2}


@pytest.fixture
def saved(tmp_path):
    def saved(table, name="copy.csv", **options):
        table.to_csv(tmp_path / name, **{"index": False} | options)
        return tmp_path / name

    return saved


def relabelled(table, spelling):
    return table.assign(**{table.columns[-1]: table.iloc[:, -1].map(spelling)})


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (ADULT, {"header": False, "sep": "\t", "na_rep": "?"}),
        (
            ADULT.iloc[:, ::-1].rename(columns=lambda name: name.upper().replace("-", ".")),
            {"index": True},
        ),
        (
            ADULT.rename(
                columns={
                    "sex": "gender",
                    "education-num": "educational-num",
                    "native-country": "country",
                    "income": "salary",
                }
            ),
            {},
        ),
        (ADULT.rename(columns={"income": "earns"}), {}),
        (relabelled(ADULT, lambda label: label.lower() + "."), {}),
        (relabelled(ADULT, lambda label: int(label == ">50K")), {"header": False}),
        (ADULT.assign(sex=["male.", *ADULT["sex"][1:]], age=ADULT["age"] * 1.0), {}),
    ],
)
def test_copies_of_adult(saved, table, options):
    pd.testing.assert_frame_equal(load_adult(saved(table, **options)), ADULT)


@pytest.mark.parametrize("absent", ["income", "fnlwgt"])
@pytest.mark.parametrize("header", [True, False])
def test_adult_with_fourteen_columns(saved, absent, header):
    table = ADULT.drop(columns=absent)
    pd.testing.assert_frame_equal(load_adult(saved(table, header=header)), table)


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (
            IRIS.set_axis(
                ["SepalLengthCm", "Sepal.Width", "petal length (cm)", "petal_width", "Species"],
                axis=1,
            ),
            {"index": True, "index_label": "Id"},
        ),
        (
            IRIS.set_axis(["花萼长度", "花萼宽度（厘米）", "花瓣长度", "花瓣宽度", "种类"], axis=1),
            {"encoding": "gb18030"},
        ),
        (relabelled(IRIS, "Iris-{}".format), {"header": False, "index": True}),
        (relabelled(IRIS, CODES).rename(columns={"class": "labels"}), {}),
        (relabelled(IRIS, lambda name: float(CODES[name])), {}),
        (relabelled(IRIS, lambda name: CODES[name] + 1), {"header": False}),
        (IRIS.iloc[:, [4, 0, 1, 2, 3]], {"header": False}),
        (IRIS.set_axis(["SL", "SW", "PL", "PW", "Class"], axis=1), {}),
        (IRIS.set_axis(["V1", "V2", "V3", "V4", "V5"], axis=1), {}),
        (IRIS.set_axis(range(5), axis=1), {"index": True}),
        (relabelled(IRIS, lambda name: f"I. {name}"), {}),
        (
            IRIS.assign(**{"sepal width": IRIS["sepal width"] * 10}).rename(
                columns={"sepal width": "sepal_width_mm"}
            ),
            {},
        ),
    ],
)
def test_copies_of_iris(saved, table, options):
    pd.testing.assert_frame_equal(load_iris(saved(table, **options)), IRIS)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (ADULT.drop(columns="race"), "lacks the column 'race'"),
        (ADULT.rename(columns={"age": "agee"}), "has 'agee'. Did you mean 'age'"),
        (ADULT.drop(columns="income"), "lacks the column 'income'"),
        (ADULT.assign(gender=ADULT["sex"]), "all mean 'sex'"),
        (ADULT.assign(race=1), "category names, not codes"),
        (ADULT.assign(race=1).drop(columns="education"), "category names, not codes"),
        (ADULT.assign(income="rich"), "has the label 'rich'"),
        (ADULT.assign(income=">50K"), "of every class"),
        (ADULT[:199], "has 199 rows"),
    ],
)
def test_refused_training_files(saved, table, message):
    with pytest.raises(TableError, match=f"copy.csv: .*{message}"):
        studies.adult_study(saved(table))


def test_an_unlabelled_test_file_is_predicted_but_not_scored(saved):
    test = load_adult("test").drop(columns="income")[:50]
    study = studies.adult_study(saved(ADULT), saved(test, "test.csv"))
    assert (len(study.X_train), len(study.X_test), len(study.table)) == (225, 75, 300)
    assert study.y_test.equals(ADULT["income"][study.X_test.index])
    assert study.scored_on == "75 held-out training rows"
    pd.testing.assert_frame_equal(study.to_predict, test)


def test_iris_rows_with_gaps_are_left_out_and_counted(saved):
    study = studies.iris_study(saved(IRIS.assign(**{"class": IRIS["class"][3:]})))
    assert len(study.table) == 147
    assert "3 rows" in study.notes[1]


def test_chinese_names_leave_no_chinese_in_the_summary(tmp_path):
    names = ["花萼长度", "花萼宽度", "花瓣长度", "花瓣宽度", "类别"]
    IRIS.set_axis(names, axis=1).to_csv(tmp_path / "iris.csv", index=False, encoding="gb18030")
    summary = load_iris(tmp_path / "iris.csv").attrs["read"]
    assert summary == "iris.csv: 150 rows, 5 columns (gb18030, comma-separated, header)"


@pytest.mark.parametrize(
    ("header", "yes"),
    [
        ("income<=50k", "<=50K"),
        ("Income (≤ $50K)", "<=50K"),
        ("salary_under_50k", "<=50K"),
        ("low income", "<=50K"),
        ("income_>50K", ">50K"),
        ("over50K", ">50K"),
        ("50K+", ">50K"),
    ],
)
@pytest.mark.parametrize("kind", [int, bool])
def test_a_header_says_what_one_means(saved, header, yes, kind):
    table = ADULT.drop(columns="income").assign(**{header: (ADULT["income"] == yes).astype(kind)})
    pd.testing.assert_frame_equal(load_adult(saved(table)), ADULT)


def test_both_dummy_columns(saved):
    table = pd.get_dummies(ADULT, columns=["income"], dtype=int)
    pd.testing.assert_frame_equal(load_adult(saved(table)), ADULT)


@pytest.mark.parametrize("header", ["income..50K", "not >50K", "poor", "income (0 = >50K)"])
def test_codes_under_an_unclear_header_are_refused(saved, header):
    table = ADULT.drop(columns="income").assign(**{header: [0, 1] * 150})
    with pytest.raises(TableError, match="which class is which"):
        load_adult(saved(table))


def test_one_species_against_the_rest_is_refused(saved):
    table = IRIS.drop(columns="class").assign(is_setosa=[1] * 50 + [0] * 100)
    with pytest.raises(TableError, match="which class is which"):
        load_iris(saved(table))
