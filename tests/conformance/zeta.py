"""One dataset on ZetaSQL, which is BigQuery's own analyser and a reference evaluator.

It evaluates only queries. So the tables are kept here, and each statement that changes one is
analysed as it stands, and then carried out from its query.
"""

import re
from datetime import date, datetime, timedelta
from decimal import Decimal

from zetasql.core.exceptions import ServerError
from zetasql.core.local_service import ZetaSqlLocalService
from zetasql.wasi._pb2.zetasql.local_service import local_service_pb2 as service
from zetasql.wasi._pb2.zetasql.proto import options_pb2, simple_catalog_pb2
from zetasql.wasi._pb2.zetasql.public import options_pb2 as public
from zetasql.wasi._pb2.zetasql.public import type_pb2

# Only what BigQuery has, and sqlobod might use.
FEATURES = """
ANALYTIC_FUNCTIONS NUMERIC_TYPE BIGNUMERIC_TYPE JSON_TYPE CIVIL_TIME INTERVAL_TYPE WITH_ON_SUBQUERY
SELECT_STAR_EXCEPT_REPLACE ORDER_BY_IN_AGGREGATE NULL_HANDLING_MODIFIER_IN_ANALYTIC QUALIFY
NULLS_FIRST_LAST_IN_ORDER_BY SAFE_FUNCTION_CALL ANNOTATION_FRAMEWORK COLLATION_SUPPORT IS_DISTINCT
ADDITIONAL_STRING_FUNCTIONS DATE_ARITHMETICS DATE_TIME_CONSTRUCTORS EXTENDED_DATE_TIME_SIGNATURES
OMIT_INSERT_COLUMN_LIST DECIMAL_ALIAS CONCAT_MIXED_TYPES GROUPING_SETS GROUPING_BUILTIN
ALLOW_REGEXP_EXTRACT_OPTIONALS
"""
API_TYPES = {"INT64": "INTEGER", "DOUBLE": "FLOAT", "BOOL": "BOOLEAN", "STRUCT": "RECORD"}
ROWS_AN_ARRAY = 500  # the evaluator makes no value above 1 MB
NAME = r"((?:`[^`]+`\.?)+|\w+)"


class Refused(Exception):
    pass


class Zeta:
    def __init__(self, project, dataset):
        self._wasm = ZetaSqlLocalService.get_instance().wasm_client
        self._home = (project, dataset)
        self._language = options_pb2.LanguageOptionsProto(
            product_mode=public.PRODUCT_EXTERNAL,
            enabled_language_features=[f"FEATURE_{name}" for name in FEATURES.split()],
            reserved_keywords=["QUALIFY"],
        )
        self._columns, self._rows, self._views = {}, {}, {}

    def tables_in(self, sql):
        return [name for name in self._columns if re.search(rf"\b{re.escape(name)}\b", sql)]

    def cells(self, table):
        return len(self._columns[table]) * len(self._rows.get(table, ()))

    def fields(self, query):
        return _fields(self._output(query))

    def run(self, sql):
        """The fields and the rows of a statement's answer, as the REST API has them."""
        sql = re.sub(r"\A(\s*--.*\n)*\s*", "", sql)
        if "INFORMATION_SCHEMA.TABLES" in sql:
            return [{"name": "table_name", "type": "STRING"}], [[name] for name in self._columns]
        if not re.match("CREATE|INSERT|DROP|DELETE", sql):
            columns, rows = self._evaluate(sql)
            return _fields(columns), [[_in_api(cell) for cell in row.cell] for row in rows]
        self._analyse(sql)
        if found := re.match(rf"DROP \w+ (?:IF EXISTS )?{NAME}", sql):
            for kept in (self._columns, self._rows, self._views):
                kept.pop(_bare(found[1]), None)
        elif found := re.match(rf"DELETE FROM {NAME}\s+WHERE (.*)", sql, re.S):
            rest = f"SELECT * FROM {found[1]} WHERE ({found[2]}) IS NOT TRUE"
            self._rows[_bare(found[1])] = self._evaluate(rest)[1]
        elif found := re.match(rf"INSERT INTO {NAME}\s+(.*)", sql, re.S):
            self._insert(_bare(found[1]), found[2])
        else:
            self._create(*re.match(rf"CREATE (.*?)(TABLE|VIEW) {NAME}\s+(.*)", sql, re.S).groups())
        return [], []

    def load(self, table, records):
        names, rows = [name for name, _ in self._columns[table]], []
        for record in records:
            rows.append(row := service.TableData.Row())
            for name in names:
                cell = row.cell.add()
                if record[name] is not None:
                    cell.string_value = str(record[name])
        text = type_pb2.TypeProto(type_kind=type_pb2.TYPE_STRING)
        self._columns["upload"], self._rows["upload"] = [(name, text) for name in names], rows
        casts = (f"CAST(upload.`{name}` AS {_sql(kind)})" for name, kind in self._columns[table])
        self._insert(table, f"SELECT {', '.join(casts)} FROM upload")
        del self._columns["upload"], self._rows["upload"]

    def _create(self, replace, what, name, rest):
        table = _bare(name)
        if table in self._columns and "REPLACE" not in replace:
            raise Refused(f"Already Exists: Table {table}")
        if what == "VIEW":  # the default dataset does not reach into a view
            self._columns[table] = self._output(rest[2:], qualified=True)
            self._views[table] = rest[2:]
        elif rest.startswith("AS"):
            self._columns[table], self._rows[table] = self._evaluate(rest[2:])
        else:
            self._columns[table] = self._output(
                f"SELECT * FROM UNNEST(ARRAY<STRUCT<{rest[1:-1]}>>[])"
            )
            self._rows[table] = []

    def _insert(self, table, query):
        queries = [query]
        if query.startswith("VALUES"):  # a line for each row
            types = ", ".join(_sql(kind) for _, kind in self._columns[table])
            lines = query.strip().split("\n")[1:]
            runs = (lines[i : i + ROWS_AN_ARRAY] for i in range(0, len(lines), ROWS_AN_ARRAY))
            arrays = ("".join(f"STRUCT{line}" for line in run).rstrip(",") for run in runs)
            queries = [f"SELECT * FROM UNNEST(ARRAY<STRUCT<{types}>>[{each}])" for each in arrays]
        for each in queries:
            self._rows[table] += self._evaluate(each)[1]

    def _output(self, query, qualified=False):
        statement = self._analyse(query, qualified).resolved_statement.resolved_query_stmt_node
        return [(each.name, each.column.type) for each in statement.output_column_list]

    def _analyse(self, sql, qualified=False):
        request = service.AnalyzeRequest(sql_statement=sql, **self._setting(sql, qualified))
        return self._call("Analyze", request, service.AnalyzeResponse)

    def _evaluate(self, query):
        content = {}
        for table in self.tables_in(query):
            rows = (
                self._evaluate(self._views[table])[1] if table in self._views else self._rows[table]
            )
            content[table] = service.TableContent(table_data=service.TableData(row=rows))
        # Only a table at the top of the catalog can be given rows.
        query = query.replace("`{}`.`{}`.".format(*self._home), "")
        request = service.EvaluateQueryRequest(
            sql=query, table_content=content, **self._setting(query, qualified=False)
        )
        answer = self._call("EvaluateQuery", request, service.EvaluateQueryResponse)
        columns = [(each.name, each.type) for each in answer.prepared.columns]
        return columns, list(answer.content.table_data.row)

    def _setting(self, sql, qualified):
        catalog = simple_catalog_pb2.SimpleCatalogProto(name="top")
        catalog.builtin_function_options.language_options.CopyFrom(self._language)
        homes = [] if qualified else [catalog]
        if f"`{self._home[0]}`" in sql:
            homes.append(catalog.catalog.add(name=self._home[0]).catalog.add(name=self._home[1]))
        for home in homes:
            for table in self.tables_in(sql):
                columns = home.table.add(name=table).column
                for name, kind in self._columns[table]:
                    columns.add(name=name, type=kind, is_writable_column=True)
        options = options_pb2.AnalyzerOptionsProto(
            language_options=self._language,
            default_timezone="UTC",
            error_message_mode=public.ERROR_MESSAGE_MULTI_LINE_WITH_CARET,
        )
        return {"simple_catalog": catalog, "options": options}

    def _call(self, method, request, response):
        try:
            return self._wasm.call_grpc_func(f"ZetaSqlLocalService_{method}", request, response)
        except ServerError as error:
            raise Refused(str(error)) from None


def _bare(name):
    return name.split(".")[-1].strip("`")


def _kind(kind):
    return type_pb2.TypeKind.Name(kind.type_kind).removeprefix("TYPE_")


def _sql(kind):
    return _kind(kind).replace("DOUBLE", "FLOAT64")


def _fields(columns):
    """BigQuery numbers the columns that have no name."""
    fields = []
    for place, (name, kind) in enumerate(columns):
        mode = "REPEATED" if _kind(kind) == "ARRAY" else "NULLABLE"
        kind = _kind(kind.array_type.element_type if mode == "REPEATED" else kind)
        name = f"f{place}_" if name[:1] in "$" else name
        fields.append({"name": name, "type": API_TYPES.get(kind, kind), "mode": mode})
    return fields


def _in_api(cell):
    match slot := cell.WhichOneof("value"):
        case None:
            return None
        case "bool_value":
            return str(cell.bool_value).lower()
        case "date_value":
            return str(date(1970, 1, 1) + timedelta(cell.date_value))
        case "timestamp_value":
            return str(cell.timestamp_value.ToMicroseconds())
        case "datetime_value":
            bits, micros = cell.datetime_value.bit_field_datetime_seconds, cell.datetime_value.nanos
            spans = ((26, 14), (22, 4), (17, 5), (12, 5), (6, 6), (0, 6))  # year to second
            parts = (bits >> shift & 2**width - 1 for shift, width in spans)
            return datetime(*parts, micros // 1000).isoformat()
        case "numeric_value":
            return str(Decimal(f"{int.from_bytes(cell.numeric_value, 'little', signed=True)}e-9"))
        case _:
            return str(getattr(cell, slot))
