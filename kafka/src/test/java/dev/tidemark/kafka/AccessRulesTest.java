package dev.tidemark.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.job.TidemarkException;
import dev.tidemark.testkit.LocalKafka;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;

/** The access rules that the manual lists are enough for a job, and it needs each of them. */
class AccessRulesTest extends BrokerTest {
  private static final Properties LOGIN =
      properties(
          Map.of(
              "security.protocol", "SASL_PLAINTEXT",
              "sasl.mechanism", "PLAIN",
              "sasl.jaas.config",
                  "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"%s\" password=\"%s\";"
                      .formatted(LocalKafka.LIMITED_USER, LocalKafka.PASSWORD)));

  private static AclBinding rule(AclOperation operation, ResourceType type, String name) {
    return new AclBinding(
        new ResourcePattern(
            type, name, type == ResourceType.TOPIC ? PatternType.LITERAL : PatternType.PREFIXED),
        new AccessControlEntry(
            "User:" + LocalKafka.LIMITED_USER, "*", operation, AclPermissionType.ALLOW));
  }

  private static void allowOnly(List<AclBinding> rules) throws Exception {
    kafka.admin().deleteAcls(List.of(AclBindingFilter.ANY)).all().get();
    await(() -> kafka.admin().describeAcls(AclBindingFilter.ANY).values().get().isEmpty());
    kafka.admin().createAcls(rules).all().get();
    await(
        () ->
            kafka.admin().describeAcls(AclBindingFilter.ANY).values().get().size() == rules.size());
  }

  private static String secured(String name) {
    return "kafka://" + kafka.saslServers() + "/" + name;
  }

  private static void copy(String from, String to, boolean inTransactions) {
    try (Reader reader = Reader.with(secured(from), builder -> builder.client(LOGIN).untilEnd());
        KafkaOutput output = KafkaOutput.open(secured(to), LOGIN)) {
      if (inTransactions) {
        output.start(Optional.empty());
      }
      reader.readUpTo(1).events.forEach(event -> output.send(null, new byte[] {'x'}));
      if (inTransactions) {
        String position = output.prepare();
        output.commit();
        assertThat(output.wasCommitted(position)).isTrue();
      }
    }
  }

  @Test
  void aJobNeedsExactlyTheDocumentedRules() throws Exception {
    createTopic(1);
    send(0, 1);
    String input = topic;
    createTopic(1);
    List<AclBinding> rules =
        List.of(
            rule(AclOperation.READ, ResourceType.TOPIC, input),
            rule(AclOperation.WRITE, ResourceType.TOPIC, topic),
            rule(AclOperation.READ, ResourceType.TOPIC, topic),
            rule(AclOperation.WRITE, ResourceType.TRANSACTIONAL_ID, "tidemark-"),
            rule(AclOperation.READ, ResourceType.GROUP, "tidemark-"));

    allowOnly(rules.subList(0, 2));
    copy(input, topic, false);
    allowOnly(rules);
    copy(input, topic, true);
    await(() -> committedValues(address).size() == 2);

    for (AclBinding missing : rules) {
      List<AclBinding> others = new ArrayList<>(rules);
      others.remove(missing);
      allowOnly(others);
      assertThatThrownBy(() -> copy(input, topic, true), "without %s", missing)
          .isInstanceOf(TidemarkException.class)
          .hasMessageContaining(missing.entry().operation().name());
    }
  }
}
