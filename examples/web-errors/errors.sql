-- The share of requests that fail, for each endpoint and minute.
CREATE TABLE requests (
  `time` TIMESTAMP_LTZ(3), path STRING, status INT,
  WATERMARK FOR `time` AS `time` - INTERVAL '10' SECOND
) WITH ('connector' = 'filesystem', 'path' = 'access.log', 'tidemark.format' = 'access-log');

-- /api/orders/17?full=1 and /api/orders/42 are one endpoint.
CREATE VIEW calls AS
SELECT `time`, status, REGEXP_REPLACE(SPLIT_INDEX(path, '?', 0), '/[0-9]+', '/:id') AS endpoint
FROM requests;

SELECT window_start, endpoint, COUNT(*) AS requests,
  100 * COUNT(*) FILTER (WHERE status >= 500) / COUNT(*) AS percent_failed
FROM TUMBLE(TABLE calls, DESCRIPTOR(`time`), INTERVAL '1' MINUTE)
GROUP BY window_start, window_end, endpoint;
