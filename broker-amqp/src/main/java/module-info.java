/** Serves a Pocketbus namespace to the official Azure SDKs. */
module io.pocketbus.amqp {
    requires transitive io.pocketbus.core;
    requires java.xml;
    requires org.apache.httpcomponents.core5.httpcore5;
    requires org.apache.qpid.protonj2;
    requires org.slf4j;
    requires static org.jspecify;

    exports io.pocketbus.amqp;
    exports io.pocketbus.amqp.web;
}
