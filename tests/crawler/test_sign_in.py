import pytest

from tests.support.boards import crawl
from tests.support.web import Reply

FORM = (
    "<form action=/session><input type=hidden name=nonce value=n1><input name=id><input type=password name=pw></form>"
)


class Forum:
    """Puts a board behind a sign-in. A session lasts for so many requests."""

    def __init__(self, board, lasts=100):
        self.board, self.lasts, self.left, self.sign_ins = board, lasts, 0, 0
        board.routes |= {
            "/login": FORM,
            "/session": self.sign_in,
            "/home": "欢迎",
            "/robots.txt": None,
            "*": self.guard,
        }

    def sign_in(self, request):
        self.sign_ins += 1
        if (request.params.get("id"), request.params.get("pw")) != ("me", "s3cret&"):
            return FORM
        self.left, self.nonce = self.lasts, request.params.get("nonce")
        return Reply(status=302, headers={"Set-Cookie": f"sid={self.sign_ins}", "Location": "/home"})

    def guard(self, request):
        self.left -= 1
        if self.left < 0 or request.headers["Cookie"] != f"sid={self.sign_ins}":
            return Reply(status=302, headers={"Location": "/login"})
        return self.board.answer(request)

    def recipe(self, **login):
        account = {"url": f"{self.board.origin}/login", "username": "me", "password": "s3cret&"}
        return self.board.recipe(login=account | login)


def test_each_run_signs_in_once_although_the_form_is_hidden_from_members(board):
    forum = Forum(board)
    board.routes["/login"] = lambda request: "欢迎" if request.headers["Cookie"] else FORM
    assert (crawl(forum.recipe()).new, crawl(forum.recipe()).outcome) == (5, "complete")
    assert (forum.sign_ins, forum.nonce) == (2, "n1")


def test_an_expired_session_is_renewed_in_mid_run(board):
    forum = Forum(board, lasts=4)
    run = crawl(forum.recipe())
    assert (run.outcome, run.new, run.failed, forum.sign_ins) == ("complete", 5, 0, 2)


def test_an_address_with_no_form_is_posted_the_named_fields(board):
    recipe = Forum(board).recipe(url=f"{board.origin}/ajax", username_field="id", password_field="pw")
    board.routes["/ajax"] = lambda request: board.routes["/session"](request) if request.body else Reply(status=405)
    assert crawl(recipe).new == 5


@pytest.mark.usefixtures("impatient")
def test_a_wrong_password_is_sent_once_and_blocks_the_run(board, caplog):
    caplog.set_level("DEBUG")
    forum = Forum(board)
    run = crawl(forum.recipe(password="s3cret-wrong"))
    assert (run.outcome, run.reason, forum.sign_ins) == ("blocked", "sign_in_failed", 1)
    assert "s3cret" not in run.problem + caplog.text
