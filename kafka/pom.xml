<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tidemark</groupId>
    <artifactId>tidemark</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>tidemark-kafka</artifactId>
  <description>Reads and writes Kafka topics, and explains their offsets.</description>

  <properties>
    <module.name>dev.tidemark.kafka</module.name>
    <without.api>false</without.api>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tidemark</groupId>
      <artifactId>tidemark-formats</artifactId>
    </dependency>
    <!-- Only jobs use it, and the runtime brings it for them. -->
    <dependency>
      <groupId>dev.tidemark</groupId>
      <artifactId>tidemark-schemas</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <!-- The launcher builds without tests, and so need not fetch a broker. -->
    <profile>
      <id>with-servers</id>
      <activation>
        <property>
          <name>!launcher</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>dev.tidemark</groupId>
          <artifactId>tidemark-testkit</artifactId>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>dev.tidemark</groupId>
          <artifactId>tidemark-engine</artifactId>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.slf4j</groupId>
          <artifactId>slf4j-nop</artifactId>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <!-- These tests mostly wait for their broker. -->
              <forkCount>2</forkCount>
              <argLine>-Xmx128m ${argLine}</argLine>
              <systemPropertyVariables>
                <client.version>${kafka.version}</client.version>
              </systemPropertyVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- The tests with the tag every-client run again on the older clients that users have. -->
    <profile>
      <id>extended</id>
      <activation>
        <property>
          <name>env.CI</name>
          <value>true</value>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>client-3.9</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <groups>every-client</groups>
                  <reportNameSuffix>client-3.9</reportNameSuffix>
                  <classpathDependencyExcludes>org.apache.kafka:kafka-clients</classpathDependencyExcludes>
                  <additionalClasspathDependencies>
                    <dependency>
                      <groupId>org.apache.kafka</groupId>
                      <artifactId>kafka-clients</artifactId>
                      <version>3.9.1</version>
                    </dependency>
                  </additionalClasspathDependencies>
                  <systemPropertyVariables>
                    <client.version>3.9.1</client.version>
                  </systemPropertyVariables>
                </configuration>
              </execution>
              <execution>
                <id>client-4.2</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <groups>every-client</groups>
                  <reportNameSuffix>client-4.2</reportNameSuffix>
                  <classpathDependencyExcludes>org.apache.kafka:kafka-clients</classpathDependencyExcludes>
                  <additionalClasspathDependencies>
                    <dependency>
                      <groupId>org.apache.kafka</groupId>
                      <artifactId>kafka-clients</artifactId>
                      <version>4.2.0</version>
                    </dependency>
                  </additionalClasspathDependencies>
                  <systemPropertyVariables>
                    <client.version>4.2.0</client.version>
                  </systemPropertyVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
