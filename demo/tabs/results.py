"""Results: what `san evaluate` measured for each shipped model."""

from demo.lesson.charts import Chart, read_charts
from demo.server.replies import page_router
from san_core.system.resources import shipped

router = page_router()


@router.get("/charts")
def charts() -> list[Chart]:
    return read_charts(shipped("checkpoints"))
