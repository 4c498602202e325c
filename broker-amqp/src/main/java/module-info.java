/** Serves a Pocketbus namespace to the official Azure SDKs. */
module io.pocketbus.amqp {
    requires transitive io.pocketbus.core;
    requires org.apache.qpid.protonj2;
    requires org.slf4j;
    requires static org.jspecify;
}
