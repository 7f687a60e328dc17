<worksheet><sheetData><row r='1'><c r='A1' s='1'><v>47790.5</v></c><c s='2'><v>1.5</v></c><c t='e'><v>#N/A</v></c></row><row><c t='inlineStr'><is><t>a</t></is></c></row></sheetData></worksheet>
