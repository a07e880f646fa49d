import asyncio
import re

from assay_runtime.isolation import WorkerDied, parsed


async def test_a_text_that_kills_its_worker_harms_none_that_shared_the_trip():
    patterns = ["a+", "(a|aa)+b", "(", "a" * 3000]
    first, endless, broken, long = await asyncio.gather(
        *(parsed(re.findall, pattern, "a" * 80, cpu_seconds=0.3) for pattern in patterns), return_exceptions=True
    )
    assert (first, type(endless), type(broken), long) == (["a" * 80], WorkerDied, re.error, [])
