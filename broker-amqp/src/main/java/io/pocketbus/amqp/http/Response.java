package io.pocketbus.amqp.http;

import io.pocketbus.spi.atom.XmlWriter;

/** An HTTP response. */
record Response(int status, String mediaType, String body) {
    static final Response DONE = new Response(200, "application/xml", "");

    static Response error(int status, String detail) {
        XmlWriter xml = new XmlWriter().open("Error").value("Code", status).value("Detail", detail);
        return new Response(status, "application/xml", xml.finish());
    }
}
