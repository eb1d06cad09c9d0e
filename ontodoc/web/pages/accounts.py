"""Signing in and out, the first account, and a user's own password and API tokens."""

import hmac
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Response

from ontodoc.errors import InputError
from ontodoc.ledger.tables.accounts import SESSION_DAYS
from ontodoc.normalize.text import clean
from ontodoc.web.visit import Anyone, Member, Visit

router = APIRouter()
Field = Annotated[str, Form()]


@router.get("/signin")
def sign_in_page(visit: Anyone, next: str = "/") -> Response:
    if visit.user:
        return visit.redirect(_local(next))
    return visit.page("signin", next=next, name="", error=None, has_accounts=bool(visit.library.users.names()))


@router.post("/signin")
async def sign_in(visit: Anyone, name: Field = "", password: Field = "", next: Field = "/") -> Response:
    if await _is_right(visit, name, password):
        return await visit.site.run("password", _signed_in, visit, name, _local(next))
    return visit.page("signin", 401, next=next, name=name, error="Wrong name or password.", has_accounts=True)


@router.get("/setup")
def setup_page(visit: Anyone, key: str = "") -> Response:
    _check_invitation(visit, key)
    return visit.page("setup", key=key, name="", error=None)


@router.post("/setup")
def set_up(visit: Anyone, key: Field = "", name: Field = "", password: Field = "", again: Field = "") -> Response:
    _check_invitation(visit, key)
    try:
        visit.library.users.add(name, _typed_twice(password, again), only_first=True)
    except InputError as error:
        return visit.page("setup", 400, key=key, name=name, error=error)
    visit.site.invitation = ""
    return _signed_in(visit, name, "/")


@router.post("/signout")
def sign_out(visit: Member) -> Response:
    visit.library.users.end_session(visit.request.cookies.get(visit.site.cookie, ""))
    response = visit.redirect("/" if visit.site.public else "/signin")
    response.delete_cookie(visit.site.cookie, visit.site.root or "/")
    return response


@router.get("/account")
def account(visit: Member) -> Response:
    return _account_page(visit)


@router.post("/account/password")
async def change_password(visit: Member, current: Field = "", password: Field = "", again: Field = "") -> Response:
    name = str(visit.user)
    try:
        if not await _is_right(visit, name, current):
            raise InputError("the current password is wrong")
        await visit.site.run("password", visit.library.users.set_password, name, _typed_twice(password, again))
    except InputError as error:
        return _account_page(visit, 400, error=error)
    return await visit.site.run("password", _signed_in, visit, name, "/account?done=password")


@router.post("/account/tokens")
def create_token(visit: Member, label: Field = "") -> Response:
    if not visit.csrf:
        raise HTTPException(403, "A token cannot make another token.")  # or revoking it would not be enough
    return _account_page(visit, secret=visit.library.users.issue("token", str(visit.user), label))


@router.post("/account/tokens/{token}/revoke")
def revoke_token(visit: Member, token: str) -> Response:
    visit.library.users.revoke(token, visit.user)
    return visit.redirect("/account", done="revoked")


def _account_page(visit: Visit, status: int = 200, secret: str = "", error: Exception | None = None) -> Response:
    tokens = visit.library.users.tokens(visit.user)
    return visit.page("account", status, tokens=tokens, secret=secret, error=error, address=visit.address)


async def _is_right(visit: Visit, name: str, password: str) -> bool:
    attempt = visit.request.client.host if visit.request.client else "", clean(name)[:100]
    if seconds := visit.site.throttle.wait(*attempt):
        raise HTTPException(429, f"Too many attempts. Try again in {seconds} seconds.", {"Retry-After": str(seconds)})
    if is_right := await visit.site.run("password", visit.library.users.verify, name, password):
        visit.site.throttle.forgive(*attempt)
    return is_right


def _signed_in(visit: Visit, name: str, path: str) -> Response:
    response = visit.redirect(path)
    response.set_cookie(
        visit.site.cookie,
        visit.library.users.issue("session", name),
        max_age=SESSION_DAYS * 86_400,
        path=visit.site.root or "/",
        secure=visit.address.startswith("https:"),
        httponly=True,
        samesite="lax",
    )
    return response


def _check_invitation(visit: Visit, key: str) -> None:
    if not key or not hmac.compare_digest(key.encode(), visit.site.invitation.encode()) or visit.library.users.names():
        raise HTTPException(403, "This link has been used, or is from an earlier start of the server.")


def _typed_twice(password: str, again: str) -> str:
    if password != again:
        raise InputError("the two passwords differ")
    return password


def _local(path: str) -> str:
    """A link must not be able to send people to another site after they sign in."""
    return path if path.startswith("/") and path[1:2] not in ("/", "\\") and path.isprintable() else "/"
