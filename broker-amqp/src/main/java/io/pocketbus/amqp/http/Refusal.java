package io.pocketbus.amqp.http;

import io.pocketbus.amqp.errors.Failure;
import io.pocketbus.amqp.web.WebResponse;
import io.pocketbus.spi.atom.XmlWriter;
import java.util.concurrent.CompletionException;

/** Ends a request with an error status. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;

    Refusal(int status, String detail) {
        super(detail, null, false, false);
        this.status = status;
    }

    /** Returns the refusal that a failure stands for. One that no client can have caused is logged, and is a 500. */
    static Refusal of(Throwable thrown) {
        if (thrown instanceof Refusal refusal) {
            return refusal;
        }
        Failure failure = Failure.of(thrown);
        return new Refusal(failure.status(), failure.description());
    }

    /** The operations on messages have two statuses the other way round: 410 for no entity, and 404 for no lock. */
    static Refusal ofMessageOperation(Throwable thrown) {
        Throwable cause = thrown instanceof CompletionException ? thrown.getCause() : thrown;
        if (cause instanceof Refusal refusal) {
            return refusal;
        }
        Failure failure = Failure.of(thrown);
        int status = failure.status();
        return new Refusal(status == 404 ? 410 : status == 410 ? 404 : status, failure.description());
    }

    WebResponse response() {
        XmlWriter xml = new XmlWriter().open("Error").value("Code", status).value("Detail", getMessage());
        return WebResponse.of(status, "application/xml", xml.finish());
    }
}
