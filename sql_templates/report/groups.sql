{# A rule's groups to draw: the notable ones, those of its findings, and the usual ones beside these.
   Each has its values as a list of texts and one of numbers, and the ids of its findings. #}
{% set slots = ("first", "second")[:rule.context | length] + ("value",) %}
{% set texts %}CAST([{% for each in rule.features %}{{ each.observed_text or "NULL" }}, {% endfor %}] AS VARCHAR[]){% endset %}
{% set numbers %}CAST([{% for each in rule.features %}{{ each.observed_number or "NULL" }}, {% endfor %}] AS DOUBLE[]){% endset %}
WITH notable AS (
    SELECT [{{ slots | join("_text, ") }}_text] AS texts, [{{ slots | join("_number, ") }}_number] AS numbers, n, score, is_cluster
    FROM {{ groups }}
    WHERE rule_id = {{ rule.id }}
),

{# A row may break this rule and be told by another. #}
blamed AS (
    SELECT {{ texts }} AS texts, {{ numbers }} AS numbers, rule_id = {{ rule.id }} AS is_own, lines.*
    FROM {{ lines }} AS lines
    JOIN {{ flagged }} USING (flagged_row)
    WHERE column_name IN ({% for name in rule.columns %}{{ sql.string(name) }}, {% endfor %}'')
),

found AS (
    SELECT
        texts, numbers, COALESCE(MAX(n) FILTER (is_own), 0) AS n, list(DISTINCT finding_id) AS ids,
        MAX(usual_n) FILTER (is_own) AS usual_n,
        list_append(texts[:-2], MAX(usual_text) FILTER (is_own)) AS usual_texts,
        list_append(numbers[:-2], MAX(usual_number) FILTER (is_own)) AS usual_numbers
    FROM blamed
    WHERE is_own OR (texts, numbers) IN (SELECT (texts, numbers) FROM notable WHERE COALESCE(score, 1) > {{ sql.literal(cut) }})
    GROUP BY texts, numbers
    ORDER BY MAX(score) DESC, COUNT(*) DESC, texts, numbers
    LIMIT {{ most }}
)

SELECT texts, numbers, n, CASE WHEN is_cluster = 1 THEN 'local_cluster' ELSE 'inlier' END AS verdict, NULL AS ids FROM notable
UNION ALL
SELECT texts, numbers, n, 'outlier', ids FROM found
UNION ALL
SELECT usual_texts, usual_numbers, usual_n, 'inlier', NULL FROM found WHERE usual_n > n
ORDER BY n DESC, numbers, texts, verdict
