package io.pocketbus.amqp.http;

/** Ends a request with an error status that no failure of the broker stands for. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;

    Refusal(int status, String detail) {
        super(detail);
        this.status = status;
    }

    Response response() {
        return Response.error(status, String.valueOf(getMessage()));
    }
}
