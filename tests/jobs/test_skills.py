import pytest

from jobs.models import Job
from jobs.skills import apply_dictionary
from jobs.tasks import update_skills
from jobs.values.skills import Dictionary, built_in_dictionary
from tests.support.prose import posting
from tests.support.records import add


@pytest.mark.parametrize(
    ("text", "skills"),
    [
        ("熟悉JAVA+mysql，会用AutoCAD2020", ["Java", "MySQL", "CAD"]),
        ("JavaScript, Node.js", ["JavaScript", "Node.js"]),
        ("精通C/C++或C#", ["C", "C++", "C#"]),
        ("K8s运维，机器学习", ["机器学习", "Kubernetes"]),
        ("We go far this spring: see example.net for C-level R&D roles", []),
        ("Excelência no atendimento, com SQL", ["SQL"]),
        ("Excele\u0302ncia, Java×Redis", ["Java", "Redis"]),
    ],
)
def test_skills_are_found_as_whole_words(text, skills):
    assert Dictionary(built_in_dictionary()).find(text) == skills


@pytest.mark.parametrize("text", ["FRANÇAIS courant", "franc\u0327ais courant"])
def test_a_spelling_may_have_accents(text):
    assert Dictionary("French = français\nFranc").find(text) == ["French"]


@pytest.mark.django_db
def test_an_edit_of_the_dictionary_reaches_new_and_stored_jobs(admin_client):
    add("job", *(posting(n, description="会开叉车，懂Excel", tags="包住") for n in range(3)))
    page = admin_client.get("/admin/jobs/skilldictionary/", follow=True)
    assert "Kubernetes = kubernetes, k8s\n" in page.text
    admin_client.post(page.redirect_chain[-1][0], {"text": "叉车 = 叉车，forklift"})
    assert add("job", posting(3, description="Forklift licence"))[0].skills == ["叉车"]
    assert apply_dictionary(count=2)
    update_skills()
    assert list(Job.objects.values_list("skills", flat=True)) == [["叉车"]] * 4
    assert not apply_dictionary()


def test_a_spelling_that_starts_within_another_is_found_too():
    dictionary = Dictionary("大数据\n数据分析\n数据\n分析师")
    assert dictionary.find("大数据分析师") == ["大数据", "数据分析", "数据", "分析师"]
    assert dictionary.find("大数") == Dictionary("Java").find("大数据") == []
