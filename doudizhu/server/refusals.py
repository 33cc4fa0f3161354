"""Whatever goes wrong with a request, as a JSON object with a reason and a code."""

import logging
import re
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from doudizhu.errors import DoudizhuError, Message, excerpt, message_of, translate
from doudizhu.user_code.failures import UserCodeError

_USUAL_HEADERS: dict[int, dict[str, str]] = {
    HTTPStatus.UNAUTHORIZED: {"WWW-Authenticate": "Bearer"},
    HTTPStatus.SERVICE_UNAVAILABLE: {"Retry-After": "1"},
}


class Refusal(BaseModel):
    error: str = Field(description="The reason, in English. Its wording may change.")
    error_en: str = Field(description="The same for players, with names for tens and jokers.")
    error_zh: str = Field(description="The reason for players, in Chinese.")
    code: str = Field(description="The kind of reason, for programs.")


class RefusalError(DoudizhuError):
    """For a status other than 400, which any other DoudizhuError gets."""

    def __init__(self, status: HTTPStatus, message: Message) -> None:
        super().__init__(message)
        self.status = status


def refusal(status: int, reason: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    body = Refusal(
        error=_encodable(reason),
        error_en=_encodable(translate(reason, "en")),
        error_zh=_encodable(translate(reason, "zh")),
        code=reason.code if isinstance(reason, Message) else "refused",
    )
    return JSONResponse(body.model_dump(), status, headers or _USUAL_HEADERS.get(status))


def refuse_errors(app: FastAPI) -> None:
    for kind in (DoudizhuError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refusal_of)


async def _refusal_of(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, _routing_fault(request, error), error.headers)
    if isinstance(error, RequestValidationError):
        # A misspelt key is also a missing one, and the spelling is the better clue.
        first = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        return refusal(HTTPStatus.BAD_REQUEST, _body_fault(first))
    if isinstance(error, UserCodeError):  # its text may show the agent's code and cards
        logging.getLogger("doudizhu").error("%s", error)
        return refusal(HTTPStatus.INTERNAL_SERVER_ERROR, Message("agent_failed"))
    status = error.status if isinstance(error, RefusalError) else HTTPStatus.BAD_REQUEST
    return refusal(status, message_of(error))


def _routing_fault(request: Request, error: HTTPException) -> Message:
    if error.status_code == HTTPStatus.BAD_REQUEST:  # FastAPI could not decode the body
        return Message("body_not_an_object")
    return Message("no_such_route", method=request.method, path=excerpt(request.scope["path"]))


def _body_fault(fault: dict[str, Any]) -> Message:
    place = ".".join(map(str, fault["loc"][1:]))
    if fault["type"] == "json_invalid":
        return Message("body_not_json", place=int(place) + 1, reason=fault["ctx"]["error"])
    if not place:
        return Message("body_not_an_object")
    if fault["type"] == "extra_forbidden":
        return Message("body_unknown_key", key=excerpt(place))
    if fault["type"] == "missing":
        return Message("body_missing_key", key=excerpt(place))
    return Message("body_bad_value", key=excerpt(place), reason=_what_fits(fault))


def _what_fits(fault: dict[str, Any]) -> Message:
    """In place of the validator's own sentence, which is in English and for programmers."""
    kind, limits = fault["type"], fault.get("ctx", {})
    if "expected" in limits:
        choices = ", ".join(re.findall("'(.*?)'", limits["expected"])) or limits["expected"]
        return Message("value_among", choices=choices)
    if "ge" in limits:
        return Message("value_at_least", least=limits["ge"])
    if "le" in limits or "lt" in limits:
        return Message("value_at_most", most=limits["le"] if "le" in limits else limits["lt"] - 1)
    if "max_length" in limits:
        return Message("value_too_long", most=limits["max_length"])
    kinds = {
        "int": Message("value_whole_number"),
        "bool": Message("value_true_or_false"),
        "string": Message("value_text"),
        "list": Message("value_list"),
    }
    return kinds.get(kind.partition("_")[0], Message("value_of_another_kind"))


def _encodable(text: str) -> str:
    """A request's JSON can hold half a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="backslashreplace").decode()
