"""Compares the tables that a service's migrations make with those that it declares."""

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from assay_runtime.settings import Config
from assay_runtime.site import Site
from assay_runtime.store import Store
from assay_runtime.store.migrate import version_table


async def drift(store_url, service, migrations, metadata):
    def compare(connection):
        context = MigrationContext.configure(connection, opts={"version_table": version_table(service)})
        return compare_metadata(context, metadata)

    async with Store.open(Site(service, Config(overrides={"store": store_url}), ""), migrations) as store:
        return await store.read(compare)
