SELECT DISTINCT place FROM {{ blamed }} WHERE expected_number IS NOT NULL
