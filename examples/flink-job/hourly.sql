-- Flights for each airport and hour, as a Flink job with a guessed delay.
CREATE TABLE flights (
  scheduled TIMESTAMP_LTZ(3), departed TIMESTAMP_LTZ(3), airport STRING, carrier STRING, miles INT,
  WATERMARK FOR scheduled AS scheduled - INTERVAL '30' MINUTE
) WITH ('connector' = 'filesystem', 'path' = '../flights-week.csv', 'format' = 'csv');

SELECT window_start, airport, COUNT(*) AS flights
FROM TUMBLE(TABLE flights, DESCRIPTOR(scheduled), INTERVAL '1' HOUR)
GROUP BY window_start, window_end, airport;
