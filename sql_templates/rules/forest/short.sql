{# The rows of `paths` whose path is shorter than `limit`. #}
SELECT * FROM (
{{ paths }}
) AS paths
WHERE path_length < {{ limit }}
