/** The standalone server: a command line around an endpoint. It is not a library. */
module io.pocketbus.server {
    requires io.pocketbus.explorer;
    requires java.desktop;
    requires org.apache.commons.cli;
    requires org.slf4j;
    requires static org.jspecify;
}
