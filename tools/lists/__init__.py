"""The gift list: people with names, and the occasions that they are bought for. It outlives every conversation."""
