<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level %logger{0} %msg%n%ex{1}</pattern>
    </encoder>
  </appender>
  <logger name="io.evenkeel.internal" level="info"/>
  <root level="warn">
    <appender-ref ref="console"/>
  </root>
</configuration>
