package io.pocketbus.azure.admin;

import com.azure.core.http.HttpPipelineCallContext;
import com.azure.core.http.HttpPipelineNextPolicy;
import com.azure.core.http.HttpPipelinePosition;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.policy.HttpPipelinePolicy;
import com.azure.core.util.Context;
import reactor.core.publisher.Mono;

/** Lets one call of the SDK reach the XML that it sends and gets, for what the SDK's models leave out. */
final class AtomPolicy implements HttpPipelinePolicy {
    private static final String EXCHANGE = AtomExchange.class.getName();

    static Context contextOf(AtomExchange exchange) {
        return new Context(EXCHANGE, exchange);
    }

    /** Before the retries, so that a request is edited once. */
    @Override
    public HttpPipelinePosition getPipelinePosition() {
        return HttpPipelinePosition.PER_CALL;
    }

    @Override
    public Mono<HttpResponse> process(HttpPipelineCallContext call, HttpPipelineNextPolicy next) {
        if (!(call.getData(EXCHANGE).orElse(null) instanceof AtomExchange exchange)) {
            return next.process();
        }
        exchange.edit(call.getHttpRequest());
        return next.process()
                .map(HttpResponse::buffer)
                .flatMap(response -> response.getBodyAsByteArray()
                        .filter(body -> response.getStatusCode() < 300 && body.length > 0)
                        .doOnNext(exchange::addAnswer)
                        .thenReturn(response));
    }
}
