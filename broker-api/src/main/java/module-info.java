/** Service Bus clients, messages and options, and the interface that a back end implements. */
module io.pocketbus {
    requires transitive com.fasterxml.jackson.databind;
    requires com.fasterxml.jackson.datatype.jsr310;
    requires java.xml;
    requires org.slf4j;
    requires static org.jspecify;

    exports io.pocketbus;
    exports io.pocketbus.admin;
    exports io.pocketbus.spi;
    exports io.pocketbus.spi.atom;

    uses io.pocketbus.spi.BackendProvider;
}
