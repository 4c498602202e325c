FROM maven:3.9-eclipse-temurin-21 AS build
WORKDIR /source
COPY . .
RUN mvn --batch-mode --quiet package -Dquick -DskipTests -pl broker-server -am

FROM eclipse-temurin:21-jre
RUN useradd --system pocketbus && install -d -o pocketbus /certificate /data
COPY --from=build /source/broker-server/target/pocketbus.jar /opt/pocketbus.jar
USER pocketbus
EXPOSE 5672
# A container's ports are not loopback, so the server needs POCKETBUS_KEY, and serves only TLS unless told otherwise.
ENTRYPOINT ["java", "-XX:MaxRAMPercentage=60", "-jar", "/opt/pocketbus.jar", "--host", "0.0.0.0"]
CMD ["--certificate-dir", "/certificate"]
