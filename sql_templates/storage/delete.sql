DELETE FROM {{ table }}{% if before is defined %} WHERE revision < {{ before }}{% endif %}
