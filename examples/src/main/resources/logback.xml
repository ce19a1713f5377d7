<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level %logger{0} %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="io.evenkeel" level="info"/>
  <root level="warn">
    <appender-ref ref="console"/>
  </root>
</configuration>
