<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%level %logger{30} %message%n%exception{3}</pattern>
    </encoder>
  </appender>
  <!-- Many tests make listeners fail on purpose. Run with -Dlog=warn to see that. -->
  <root level="${log:-off}">
    <appender-ref ref="console"/>
  </root>
</configuration>
