"""The routes of this tab."""

from fastapi import APIRouter

router = APIRouter()
