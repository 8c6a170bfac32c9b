<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tidemark</groupId>
    <artifactId>tidemark</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>tidemark-flink-runner</artifactId>
  <description>Runs the jobs of tidemark run on Flink.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tidemark</groupId>
      <artifactId>tidemark-runtime</artifactId>
    </dependency>
    <!-- Not compiled against: the job jar packs the command line, and the tests run it. -->
    <dependency>
      <groupId>dev.tidemark</groupId>
      <artifactId>tidemark-cli</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.tidemark</groupId>
      <artifactId>tidemark-flink</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-streaming-java</artifactId>
      <version>${flink.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-clients</artifactId>
      <version>${flink.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-runtime-web</artifactId>
      <version>${flink.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <properties>
    <module.name>dev.tidemark.flink.runner</module.name>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <build>
    <plugins>
      <!-- No other module can be built meanwhile, and a cluster spends much of its time waiting. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <forkCount>2</forkCount>
        </configuration>
      </plugin>
      <!-- The job jar holds all but Flink itself, which a cluster has, and which goes to target/lib. -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/tidemark-flink-job.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>**/module-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/DEPENDENCIES</exclude>
                    <exclude>META-INF/versions/**</exclude>
                  </excludes>
                </filter>
                <!-- Flink's parser has its own copies of these classes. Calcite's drivers are not wanted. -->
                <filter>
                  <artifact>org.apache.calcite*:*</artifact>
                  <excludes>
                    <exclude>org/apache/calcite/sql/SqlJoin.class</exclude>
                    <exclude>org/apache/calcite/sql/SqlJoin$*</exclude>
                    <exclude>org/apache/calcite/sql/SqlMapTypeNameSpec*</exclude>
                    <exclude>org/apache/calcite/sql/fun/SqlItemOperator*</exclude>
                    <exclude>org/apache/calcite/sql/fun/SqlJsonQueryFunction*</exclude>
                    <exclude>org/apache/calcite/sql/type/SqlTypeFamily*</exclude>
                    <exclude>org/apache/calcite/sql/type/SqlTypeName.class</exclude>
                    <exclude>org/apache/calcite/sql/type/SqlTypeName$*</exclude>
                    <exclude>META-INF/services/**</exclude>
                    <exclude>codegen/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <!-- A cluster's own org.apache.flink classes win, and its parser would not fit this Calcite. -->
              <relocations>
                <relocation>
                  <pattern>org.apache.flink.sql.parser</pattern>
                  <shadedPattern>dev.tidemark.shaded.flink.sql.parser</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.flink.table.calcite</pattern>
                  <shadedPattern>dev.tidemark.shaded.flink.table.calcite</shadedPattern>
                </relocation>
              </relocations>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/NOTICE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/NOTICE.txt</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE.txt</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>dev.tidemark.flink.runner.JobMain</mainClass>
                  <manifestEntries>
                    <Implementation-Version>${project.version}</Implementation-Version>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>provided</includeScope>
              <stripVersion>true</stripVersion>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
            </configuration>
          </execution>
          <!-- Flink needs these too, but Maven gives them the scope that they have for the job. -->
          <execution>
            <id>shared-with-the-job</id>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeArtifactIds>commons-codec,commons-compress,commons-io,commons-lang3,commons-math3,lz4-java,snakeyaml-engine,snappy-java</includeArtifactIds>
              <stripVersion>true</stripVersion>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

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
      </dependencies>
    </profile>
    <profile>
      <id>archive</id>
      <activation>
        <property>
          <name>!launcher</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-assembly-plugin</artifactId>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>single</goal>
                </goals>
                <configuration>
                  <finalName>tidemark-flink-${project.version}</finalName>
                  <descriptors>
                    <descriptor>src/dist/archive.xml</descriptor>
                  </descriptors>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
