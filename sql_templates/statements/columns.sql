SELECT {{ columns | join(", ") }} FROM {{ source }} AS source
