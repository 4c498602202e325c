package com.azure.identity;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import reactor.core.publisher.Mono;

/** Stands in for the chain of credentials, and has none. */
public final class DefaultAzureCredential implements TokenCredential {
    @Override
    public Mono<AccessToken> getToken(TokenRequestContext request) {
        return Mono.error(new IllegalStateException("Set spring.cloud.azure.servicebus.connection-string."));
    }
}
