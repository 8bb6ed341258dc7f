<?xml version="1.0" encoding="UTF-8"?>
<!-- An ordinary Maven build. The marked lines run its tests on the Go host:
       GOJPY_JAVA=DIR/bin/java mvn test -DPyObject.cleanup=deferred -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>com.example</groupId>
  <artifactId>recipe</artifactId>
  <version>1</version>

  <properties>
    <maven.compiler.source>17</maven.compiler.source>
    <maven.compiler.target>17</maven.compiler.target>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency> <!-- gojpy -->
      <groupId>org.gojpy</groupId>
      <artifactId>gojpy</artifactId>
      <version>0.1.0</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>6.1.3</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
        <configuration>
          <jvm>${env.GOJPY_JAVA}</jvm> <!-- gojpy -->
          <environmentVariables><JAVA_HOME>${java.home}</JAVA_HOME></environmentVariables> <!-- gojpy -->
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
