package dev.tidemark.sandbox;

import dev.tidemark.testkit.LocalKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Starts a broker, and replays the example flights into its topic {@code flights}, with one
 * partition for each airport. Now and then LaGuardia's feed falls silent, and then catches up.
 */
public final class FlightsDemo {
  private static final List<String> AIRPORTS = List.of("EWR", "JFK", "LGA");
  private static final int MILLIS_PER_FLIGHT = 40;
  private static final int FLIGHTS_PER_CYCLE = 1500;
  private static final int FLIGHTS_BEFORE_SILENCE = 750;

  private FlightsDemo() {}

  /**
   * Takes the CSV file, a folder for the broker's data, and its port. It runs until it is stopped.
   */
  public static void main(String[] args)
      throws IOException, InterruptedException, ExecutionException {
    List<String> flights = Files.readAllLines(Path.of(args[0]));
    try (LocalKafka kafka =
            new LocalKafka(Path.of(args[1]), 1, Integer.parseInt(args[2]), LocalKafka.LIGHT);
        KafkaProducer<String, String> producer = kafka.producer(Map.of())) {
      String topic = kafka.create(new NewTopic("flights", AIRPORTS.size(), (short) 1));
      System.out.println("Flights are flowing, until Ctrl-C. In another terminal, run:");
      System.out.println(
          "  ./tidemark watch "
              + topic
              + " --time scheduled --delay 6h --window tumbling:1h --alert-stall 10s --listen 9464");
      Deque<String[]> heldUp = new ArrayDeque<>();
      for (int row = 1; row < flights.size(); row++) {
        String[] cells = flights.get(row).split(",", -1);
        boolean isSilent =
            row % FLIGHTS_PER_CYCLE >= FLIGHTS_BEFORE_SILENCE && row < flights.size() - 1;
        if (cells[2].equals("LGA")) {
          heldUp.add(cells);
        } else {
          send(cells, producer);
        }
        while (!isSilent && !heldUp.isEmpty()) {
          send(heldUp.remove(), producer);
        }
        Thread.sleep(MILLIS_PER_FLIGHT);
      }
      System.out.println("That was the whole week. The broker stays up until Ctrl-C.");
      Thread.sleep(Long.MAX_VALUE);
    }
  }

  private static void send(String[] cells, KafkaProducer<String, String> producer) {
    String json =
        "{\"scheduled\":\"%s\",\"departed\":\"%s\",\"airport\":\"%s\",\"carrier\":\"%s\",\"miles\":%s}"
            .formatted(cells[0], cells[1], cells[2], cells[3], cells[4]);
    Future<?> unused =
        producer.send(new ProducerRecord<>("flights", AIRPORTS.indexOf(cells[2]), cells[2], json));
  }
}
