/** Serves a Pocketbus namespace to the official Azure SDKs. */
module io.pocketbus.amqp {
    requires transitive io.pocketbus.core;
    requires info.picocli;
    requires java.xml;
    requires org.apache.httpcomponents.core5.httpcore5;
    requires org.apache.qpid.protonj2;
    requires org.slf4j;
    requires static org.jspecify;

    exports io.pocketbus.amqp;

    opens io.pocketbus.amqp.server to
            info.picocli;
}
