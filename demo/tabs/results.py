"""Results: what `san evaluate` measured for each shipped model."""

from fastapi import APIRouter

from demo.lesson.charts import Chart, read_charts
from san_core.system.resources import shipped

router = APIRouter()


@router.get("/charts")
def charts() -> list[Chart]:
    return read_charts(shipped("checkpoints"))
