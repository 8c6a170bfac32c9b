package dev.tidemark.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.LocalKafka;
import java.nio.file.Files;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** TIDEMARK_CLASSPATH, with a login module that only the added jar has. */
@Tag("extended")
class AddedJarsIT extends KafkaTest {
  @Test
  void aLoginModuleComesFromAnAddedJar() throws Exception {
    Installed installed = Installed.from("cli", folder);
    createTopic(1);
    send(0, 1);
    Files.writeString(
        folder.resolve("Cloud.java"),
        """
        public class Cloud extends org.apache.kafka.common.security.plain.PlainLoginModule {
          static { org.slf4j.MDC.put("cloud", "logs as such modules do"); }
        }
        """);
    Files.writeString(
        folder.resolve("cloud.properties"),
        "security.protocol=SASL_PLAINTEXT\nsasl.mechanism=PLAIN\nsasl.jaas.config=Cloud required username=\"%s\" password=\"%s\";\n"
            .formatted(LocalKafka.USER, LocalKafka.PASSWORD));
    Files.createDirectory(folder.resolve("my jars"));
    installed.run(
        "\"$JAVA_HOME/bin/javac\" -proc:none -cp '"
            + installed.home()
            + "/lib/tidemark.jar' Cloud.java");
    installed.run("\"$JAVA_HOME/bin/jar\" cf 'my jars/cloud.jar' Cloud.class");
    String command =
        " ./tidemark run kafka://"
            + kafka.saslServers()
            + "/"
            + topic
            + SECONDS
            + " --until-end --kafka-config cloud.properties";

    assertThat(installed.run("env TIDEMARK_CLASSPATH='my jars'" + command)).contains("1 counted");
    assertThat(installed.start(command).waitFor()).isNotZero();
    assertThat(installed.printed()).contains("Cloud", "TIDEMARK_CLASSPATH");
    assertThat(installed.start("env TIDEMARK_CLASSPATH=nowhere.jar" + command).waitFor())
        .isEqualTo(2);
    assertThat(installed.printed()).contains("nowhere.jar, which does not exist");
  }
}
