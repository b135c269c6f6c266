import pytest
from django.db import connection


@pytest.mark.postgres
@pytest.mark.skipif(connection.vendor != "postgresql", reason="DATABASE_URL names no PostgreSQL server")
def test_a_subquery_of_a_million_ids_is_still_hashed(db):
    with connection.cursor() as cursor:
        cursor.execute(
            "EXPLAIN SELECT FROM generate_series(1, 9) n WHERE n NOT IN (SELECT generate_series(1, 1000000))"
        )
        assert "hashed SubPlan" in str(cursor.fetchall())
