{# Standard SQL. A dialect's file overrides what differs. Macros call one another through `sql`,
   so that an override is seen everywhere. #}

{# Limits and abilities #}
{% set title = "The database" %}
{% set syntax = "" %}              {# SQLGlot's name for it, to find where a line may be broken #}
{% set default_schema = "" %}      {# where a table with a plain name usually is #}
{% set tested = false %}           {# true, or a pattern for `version`. Elsewhere `doctor` runs first #}
{% set temporary_tables = false %} {# whether a job can keep tables in the engine #}
{% set judges = true %}            {# whether it then judges the counts too, and not a local DuckDB #}
{% set snapshot = [] %}            {# statements that make a new transaction read one snapshot #}
{% set transactional = false %}    {# whether it has savepoints, and a rollback takes a table back #}
{% set stores_in_place = false %}  {# whether a refit locks its model, and keeps its tables and views #}
{% set refills_in_place = false %} {# whether grants and views would go with a dropped table #}
{% set cancel_rolls_back = false %} {# whether cancelling a write silently ends the transaction #}
{% set binds_in_bulk = false %}    {# whether the driver sends many rows of parameters at once #}
{% set unpacks_json = false %}     {# whether `json_rows` is a quicker way in than literals #}
{% set joins_by_index = false %}   {# whether a join looks rows up in `index`, and does not hash them #}
{% set keeps_tables = true %}      {# whether a model can be stored there #}
{% set has_primary_keys = true %}  {# whether what it calls one is meant to be unique #}
{% set folds_to_upper = false %}   {# whether a name without quotes means its upper case #}
{% set ignores_trailing_spaces = false %} {# in every comparison, with no way around it #}
{% set max_statement = 10 ** 9 %}  {# bytes; a longer one is refused before it is sent #}
{% set max_view = 10 ** 9 %}
{% set has_digest = true %}
{% set max_literals = 400000 %}    {# characters of literal rows in one statement #}
{% set long_statement_options = {} %} {# for SQLAlchemy, with a statement that is longer than that #}
{% set max_joins = 30 %}           {# in one SELECT #}
{% set max_query_joins = 1000 %}   {# in one statement; past that, rows are labelled in long form #}
{% set max_nodes = 10 ** 9 %}      {# of a forest's trees, in one expression #}
{% set max_unions = 50 %}
{% set scan_cells = 20000 %}       {# combinations share a scan while it has at most so many cells #}
{% set table_options = "" %}
{% set kinds = {} %}               {# type names that mean here what they do not in columns.py #}
{% set types = {
    "text": "VARCHAR", "label": "VARCHAR", "other": "VARCHAR", "boolean": "BOOLEAN",
    "integer": "BIGINT", "big integer": "BIGINT", "decimal": "DECIMAL(38, 9)",
    "float": "DOUBLE PRECISION", "date": "DATE", "timestamp": "TIMESTAMP",
    "zoned timestamp": "TIMESTAMP WITH TIME ZONE",
} %}

{# Names and literals #}
{% macro quote(name) %}"{{ name | replace('"', '""') }}"{% endmacro %}
{% macro table(parts) %}{% for part in parts %}{{ sql.quote(part) }}{{ "." if not loop.last }}{% endfor %}{% endmacro %}
{% macro field(name) %}{{ sql.quote(name) }}{% endmacro %} {# a new column that is also read unquoted #}
{% macro column(name) %}{{ sql.quote(name) }}{% endmacro %} {# a column of the source #}
{% macro source(relation) %}{{ relation }}{% endmacro %}
{% macro string(text) %}'{{ text | replace("'", "''") }}'{% endmacro %}

{# A float gets an exponent: without one, most engines read it as a decimal. #}
{% macro float_literal(value) %}{{ value }}{{ "e0" if "e" not in value | string }}{% endmacro %}
{% macro literal(value) -%}
    {%- if value is none %}NULL
    {%- elif value is string %}{{ sql.string(value) }}
    {%- elif value is boolean %}{{ value | int }}
    {%- elif value is integer %}{{ value }}
    {%- elif value is float %}{{ sql.float_literal(value) }}
    {%- else %}{{ sql.key_literal(value) }}
    {%- endif %}
{%- endmacro %}

{# What else a row's key can be. #}
{% macro key_literal(value) -%}
    {%- if value is number %}{{ sql.typed("{:f}".format(value), "decimal") }}
    {%- elif value.year is undefined %}{{ sql.string(value | string) }}
    {%- else %}{{ sql.typed(value | string, "date" if value.hour is undefined else "zoned timestamp" if value.tzinfo else "timestamp") }}
    {%- endif %}
{%- endmacro %}
{% macro typed(text, kind) %}{{ sql.cast(sql.string(text), kind) }}{% endmacro %}

{# A boolean is 1 or 0, unless the rows go into columns of that type. #}
{% macro tuples(rows, prefix="", booleans=false) %}
    {% for row in rows %}
        {{ prefix }}({% for value in row %}{{ "NULL" if value is none else value if value is integer or booleans and value is boolean else sql.literal(value) }}{{ ", " if not loop.last }}{% endfor %}){{ "," if not loop.last }}
    {% endfor %}
{% endmacro %}

{# A SELECT of literal rows, which are tuples in the order of `schema`. #}
{% macro literal_rows(schema, rows) -%}
    SELECT {% for column, kind in schema.items() %}{{ sql.cast("column%d" % loop.index, kind) }} AS {{ column }}{{ ", " if not loop.last }}{% endfor %}

    FROM {{ sql.values(schema, rows or [[none] * schema | length]) }}{{ " WHERE 1 = 0" if not rows }}
{%- endmacro %}

{# Distinct literal rows that a join looks up. #}
{% macro lookup_rows(schema, rows) %}{{ sql.literal_rows(schema, rows) }}{% endmacro %}

{# The rows as something that can follow FROM, with the columns column1, column2, ... #}
{% macro values(schema, rows) %}(VALUES
{{ sql.tuples(rows) }}    ) AS literal_rows ({{ sql.numbered(schema) }})
{%- endmacro %}
{% macro united(schema, rows, no_table) %}(
    {% for row in rows %}
        SELECT {% for kind in schema.values() %}{{ sql.cast(sql.literal(row[loop.index0]), kind) }} AS column{{ loop.index }}{{ ", " if not loop.last }}{% endfor %}{{ no_table }}{{ " UNION ALL" if not loop.last }}
    {% endfor %}
    ) AS literal_rows
{%- endmacro %}
{% macro numbered(schema) %}{% for _ in schema %}column{{ loop.index }}{{ ", " if not loop.last }}{% endfor %}{% endmacro %}

{% macro literal_table(name, schema, rows) -%}
{{ name }} AS (
    {{ sql.literal_rows(schema, rows) }}
)
{%- endmacro %}

{# Values. Each one becomes a text or a double: see macros/values.sql. #}
{% macro cast(x, kind) %}CAST({{ x }} AS {{ sql.types[kind] }}){% endmacro %}
{% macro double(x) %}{{ sql.cast(x, "float") }}{% endmacro %}
{% macro decimal_double(x) %}{{ x }}{% endmacro %} {# what `double` takes for a decimal #}
{% macro stored(x, type) %}{{ x }}{% endmacro %} {# a value of a type that only casts can read #}
{# A 4-byte float as the double that has its shortest digits: 0.1, and not 0.10000000149. #}
{% macro short_float(x) %}{{ sql.text(x) }}{% endmacro %}
{% macro text(x) %}{{ sql.cast(x, "text") }}{% endmacro %}

{# Text that equals, groups and sorts by its bytes, whatever the column's collation. #}
{% macro exact(x, kind) %}{{ x if kind == "text" else sql.text(x) }}{% endmacro %}

{# A key of the kind "other", as text if the engine cannot group its type. #}
{% macro groupable(x, type) %}{{ x }}{% endmacro %}

{# Whether a value of this kind can be one that no finite double stands for, and when it is. #}
{% set odd_kinds = ["float", "decimal", "big integer"] %}
{% macro is_odd(x, kind) -%}
    {%- set limit = "1.7976931348623157e308" if kind == "float" else "9007199254740992" -%}
    NOT ({{ x }} BETWEEN -{{ limit }} AND {{ limit }})
{%- endmacro %}
{% macro odd_text(x, kind) -%}
    {%- if kind == "float" -%}
    CASE WHEN {{ x }} < 0 THEN '-inf' WHEN 1 / {{ x }} = 0 THEN 'inf' ELSE 'NaN' END
    {%- else %}{{ sql.text(x) }}{% endif %}
{%- endmacro %}

{# Dates count days since 1970, and timestamps microseconds, in UTC where they have a zone. #}
{% macro days(x) %}({{ x }} - DATE '1970-01-01'){% endmacro %}
{% macro microseconds(x, kind) %}(EXTRACT(EPOCH FROM {{ x }}) * 1000000){% endmacro %}

{# And back, for people to read. A time's fraction has no zeros at its end. #}
{% macro date_text(days) %}{{ sql.text("DATE '1970-01-01' + CAST(%s AS INTEGER)" % days) }}{% endmacro %}
{% macro timestamp_text(microseconds) %}{{ sql.text("TIMESTAMP '1970-01-01 00:00:00' + %s / 1000000 * INTERVAL '1' SECOND" % microseconds) }}{% endmacro %}
{% macro trimmed(time) %}rtrim(rtrim({{ time }}, '0'), '.'){% endmacro %}
{% macro short_float_text(x) %}{{ sql.text("CAST(%s AS REAL)" % x) }}{% endmacro %}
{% macro concat(a, b) %}{{ a }} || {{ b }}{% endmacro %}

{# Whether a text fits a Pattern of rules/texts.py. An engine without patterns cannot say. #}
{% set has_patterns = true %}
{% macro matches(x, pattern) %}REGEXP_LIKE({{ x }}, {{ sql.string(pattern.regex) }}){% endmacro %}

{% macro partition_key(x) %}{{ x }}{% endmacro %} {# a double, in PARTITION BY #}

{# The quickest form in which to group a text. #}
{% macro grouped(name) %}{{ name }}{% endmacro %}
{% macro ungrouped(name) %}{{ name }}{% endmacro %}

{# One value that is the same for rows with the same `parts`, and seldom for others. `parts` maps
   names to their kinds. An engine with a quick hash gives an integer. #}
{% set fingerprint_kind = "text" %}
{% macro fingerprint(parts) %}{{ sql.joined(parts) }}{% endmacro %}
{% macro joined(parts) -%}
    {% for name, kind in parts.items() %}COALESCE({{ name if kind == "text" else sql.text(name ~ " + 0") }}, ''){{ " || '|' || " if not loop.last }}{% endfor %}
{%- endmacro %}
{% macro among(x, fingerprints) %}{{ x }} IN ({% for each in fingerprints %}{{ sql.literal(each) }}{{ ", " if not loop.last }}{% endfor %}){% endmacro %}

{# A query for the plan of reading a source, and a pattern for what makes that more than a scan. #}
{% macro plan(source) %}{% endmacro %}
{% set costly = "" %}

{# For the sample's draw: the first 32 bits of a text's SHA-256, and a number for a row with no key. #}
{% macro digest(x) %}{% endmacro %}
{% macro row_number() %}ROW_NUMBER() OVER (){% endmacro %}
{% macro row_identity() %}{{ sql.row_number() }}{% endmacro %} {# of any type that can be grouped #}

{# Equality under which NULL equals NULL, written so that the join is a hash join. #}
{% macro same(a, b, filler) -%}
    COALESCE({{ a }}, {{ filler }}) = COALESCE({{ b }}, {{ filler }}) AND ({{ a }} IS NULL) = ({{ b }} IS NULL)
{%- endmacro %}

{# The whole condition of a join in a view. A key has two sides and a kind: text, number or id. #}
{% macro join_on(keys) -%}
    {%- for a, b, kind in keys %}
        {{- "%s = %s" % (a, b) if kind == "id" else sql.same(a, b, "''" if kind == "text" else 0) }}
        {{- "\n        AND " if not loop.last }}
    {%- endfor %}
{%- endmacro %}

{% macro greatest(terms) %}GREATEST({{ terms | join(", ") }}){% endmacro %}
{% macro least(terms) %}LEAST({{ terms | join(", ") }}){% endmacro %}
{% macro modulo(x, divisor) %}(({{ x }}) % {{ divisor }}){% endmacro %}
{% macro whole(x) %}{{ sql.cast(x, "integer") }}{% endmacro %}

{# Ends a subquery that the planner must not merge into the query around it. #}
{% macro fence() %}{% endmacro %}
{% macro opaque(x) %}{{ x }}{% endmacro %} {# a value that the planner must not reason from #}

{# The SELECT `rows` with a `path_length`: the total of a forest's `sums` where a row is `complete`.
   Left alone, a planner copies a column's expression into each split, or the trees into a filter. #}
{% macro walked(rows, complete, sums) %}
SELECT numbers.*, {{ sql.path(complete, sums) }} AS path_length
FROM (
    {{ rows }}
    {{ sql.fence() }}
) AS numbers
{{ sql.fence() }}
{% endmacro %}
{% macro path(complete, sums) %}CASE WHEN {{ complete }} THEN
        {{ sums | join(" + ") }}
    END
{%- endmacro %}

{# Statements. An empty one is not run. #}
{% macro version() %}SELECT version(){% endmacro %}
{% macro files() %}{% endmacro %} {# a row for each file of the database, which ends in its path #}
{% set file_endings = [""] %}     {# what such a path and those of its logs end in #}
{% macro listed(name) %}{% endmacro %} {# a row if there is such a table, where a try would spoil the job #}
{% macro analyze(table) %}{% endmacro %}
{% macro index(table, name, columns) %}{% endmacro %}
{% macro partitions(schema) %}{% endmacro %} {# the tables that are mere parts of another #}
{% macro table_names() -%}
SELECT CASE WHEN table_schema = CURRENT_SCHEMA THEN '' ELSE table_schema || '.' END || table_name
FROM information_schema.tables
WHERE table_schema NOT IN ('information_schema', 'pg_catalog')
{%- endmacro %}

{# One row with the type of each of `fields`, which are a cursor's description. #}
{% macro describe(source, fields) -%}
SELECT {% for field in fields %}{{ sql.type_of(sql.column(field[0]), field) }} AS type_{{ loop.index }}{{ ", " if not loop.last }}{% endfor %}

FROM (SELECT * FROM {{ source }} LIMIT 0) AS source
{%- endmacro %}
{% macro described(field) %}{% endmacro %} {# the type, where the description itself tells it #}
{% macro type_of(x, field) %}typeof(any_value({{ x }})){% endmacro %}

{# Settings for a whole job, for joins on its cells, for its scans, and for exported SQL. A dialect that
   has some can `tune` them until the transaction ends, and `tuning_now` reads what to give back. #}
{% set job_tuning = {} %}
{% set cell_tuning = {} %}
{% set scan_tuning = {} %}
{% set export_tuning = {} %}
{% set dbt_cells_config = "" %} {# what indexes and analyses the table of cells #}

{# Where a driver cannot cancel, another connection sends `kill`. `session` is the answer to
   `session_id`, or else a text of our own, which `statement` can put in all that is sent. #}
{% macro session_id() %}{% endmacro %}
{% macro statement(text, session) %}{{ text }}{% endmacro %}
{% macro kill(session) %}{% endmacro %}

{# For those who pay for each query. The label comes last, since some engines drop an opening comment. #}
{% macro labelled(text) %}{{ text }}
/* sqlobod */{% endmacro %}
{% macro own_session(seconds) %}{% endmacro %} {# sets up a connection that sqlobod itself opened #}
{# A query for the engine's estimate of a query, and a pattern for its bytes and their unit. #}
{% macro estimate(query) %}{% endmacro %}
{% set estimated = "" %}
