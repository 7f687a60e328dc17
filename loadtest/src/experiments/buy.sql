-- Gives the microseconds for which the row was locked, or NULL if nothing was left.
CREATE PROCEDURE scratch_buy(IN who BIGINT)
BEGIN
    DECLARE locked_at DATETIME(6);
    START TRANSACTION;
    INSERT INTO scratch_orders (buyer) VALUES (who);
    UPDATE scratch_stock SET units = units - 1 WHERE id = 0 AND units > 0;
    IF ROW_COUNT() = 1 THEN
        SET locked_at = SYSDATE(6);
        COMMIT;
    ELSE
        ROLLBACK;
    END IF;
    SELECT TIMESTAMPDIFF(MICROSECOND, locked_at, SYSDATE(6));
END
