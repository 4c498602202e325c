/** Serves a Pocketbus namespace to the official Azure SDKs. */
module io.pocketbus.amqp {
    requires transitive io.pocketbus.core;
    requires com.fasterxml.jackson.databind;
    requires io.pocketbus.shaded;
    requires java.xml;
    // Netty needs these two, and as an automatic module cannot say so.
    requires java.logging;
    requires jdk.unsupported;
    requires org.apache.qpid.protonj2;
    requires org.slf4j;
    requires static org.jspecify;

    exports io.pocketbus.amqp;
    exports io.pocketbus.amqp.web;
}
