{# By its place, since two names in a struct may differ only in case. #}
struct_extract_at({{ struct }}, {{ place }})
