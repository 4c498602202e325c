/** Service Bus clients, messages and options, and the interface that a back end implements. */
module io.pocketbus {
    requires com.fasterxml.jackson.databind;
    requires com.fasterxml.jackson.datatype.jsr310;
    requires org.slf4j;
    requires static org.jspecify;

    exports io.pocketbus;
    exports io.pocketbus.admin;
    exports io.pocketbus.spi;

    uses io.pocketbus.spi.BackendProvider;
}
