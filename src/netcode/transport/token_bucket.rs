//! A token bucket, the usual rate limiter. Tokens flow in at a steady rate until the bucket is full, and each packet,
//! message or byte spends one. The rate limits the mean, and the capacity limits a burst.

pub(crate) struct TokenBucket {
    /// This is negative after more has been spent than the bucket held.
    tokens: f64,
    tokens_per_s: f64,
    capacity: f64,
}

impl TokenBucket {
    /// A full bucket.
    pub const fn new(tokens_per_s: f64, capacity: f64) -> Self {
        Self { tokens: capacity, tokens_per_s, capacity }
    }

    /// Adds the tokens of one tick.
    pub fn refill(&mut self, tick_s: f64) {
        self.tokens = (self.tokens + self.tokens_per_s * tick_s).min(self.capacity);
    }

    pub fn available(&self) -> f64 {
        self.tokens
    }

    pub fn has_token(&self) -> bool {
        self.tokens >= 1.0
    }

    /// Spends tokens even if there are too few. Later refills pay off the debt.
    pub fn spend(&mut self, tokens: f64) {
        self.tokens -= tokens;
    }

    /// Writes off any debt beyond this many tokens.
    pub fn limit_debt(&mut self, max_debt: f64) {
        self.tokens = self.tokens.max(-max_debt);
    }
}
